// From what a program writes to descriptions that can be read: which lines count, and which go together.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "grammar/parser.h"
#include "htcondor/knob_defaults.h"
#include "htcondor/submit_commands.h"
#include "readers/embedded/drafts.h"
#include "readers/embedded/host_readers.h"
#include "readers/embedded/policy_words.h"
#include "readers/embedded/token_run.h"
#include "readers/embedded/written_lines.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_file.h"
#include "readers/macros/macro_reference.h"

namespace holdcheck::readers {
namespace {

bool parsesAsExpression(std::string_view value, const htcondor::Release& release) {
    std::string text;
    MacroScanner scanner;
    std::size_t done = 0;
    for (; const auto reference = scanner.find(value, done); done = reference->span.end)
        text.append(value.substr(done, reference->span.begin - done)) += 'x';
    text += value.substr(done);
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;) {
        const std::size_t last = text.find_last_not_of(" \t\r\n", at);
        if (last != std::string::npos && text[last] == '\\') text[last] = ' ';
        text[at] = ' ';
    }
    return grammar::parse(base::MappedText::generated(text), release).expression != nullptr;
}

bool hasOperator(std::string_view value) {
    return value.find_first_of("<>=") != std::string_view::npos || value.find("&&") != std::string_view::npos ||
           value.find("||") != std::string_view::npos;
}

bool isOneHole(std::string_view value) {
    const std::vector<std::string_view> words = base::splitWords(value, "() \t");
    return !words.empty() && std::ranges::all_of(words, [](std::string_view word) {
        return word.starts_with(holeFor("")) && isMacroName(word);
    });
}

/// As in `use POLICY : WANT_HOLD_IF(...)`.
bool usesPolicyTemplate(const WrittenLine& line) {
    return line.name.empty() && !line.isGuessed && base::startsWithName(line.text.text(), "use POLICY") &&
           classifyLine(line.text.text(), Language::Config).kind == Statement::Kind::Use;
}

/// `$(1)` belongs in the body of a `use` template, which means nothing until it is given its arguments.
bool readsTemplateArgument(const WrittenLine& line) {
    const std::string& text = line.text.text();
    return text.find("$(1)") != std::string::npos || text.find("$(1:") != std::string::npos;
}

bool isCustomAttribute(std::string_view name) { return name.starts_with('+') || base::startsWithName(name, "MY."); }

/// A key such as `periodic_release_delay` is an option of some tool's own.
bool isPolicyKey(std::string_view name, Language language) {
    if (language == Language::Config)
        return name == base::upper(name) || base::startsWithName(name, "SYSTEM_PERIODIC_");
    std::vector<std::string_view> commands;
    for (const htcondor::SubmitCommand& command : htcondor::submitCommands()) commands.push_back(command.name);
    return isCustomAttribute(name) || htcondor::findSubmitCommand(name) != nullptr || base::closestName(name, commands);
}

/// The commands beside the policy that bear on it.
bool bearsOnPolicy(const WrittenLine& line) {
    const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(line.name);
    if (command == nullptr) return isCustomAttribute(line.name) || base::endsWithName(line.name, "x509userproxy");
    if (command->name == "universe")
        return isAmongWords(base::lower(line.value()), "vanilla scheduler local grid parallel java vm");
    return command->name.starts_with("request_") || command->name.starts_with("retry_") ||
           command->name.starts_with("allowed_") ||
           isAmongWords(command->name,
                        "executable max_retries success_exit_code checkpoint_exit_code job_machine_attrs "
                        "job_machine_attrs_history_length") ||
           (!line.isKeyed && isAmongWords(command->name, "hold requirements accounting_group job_max_vacate_time"));
}

/// How much of a description the lines are.
enum class Extent {
    Part,
    Pairs,  ///< All its commands, as a dict. Whoever submits it may still give it macros.
    File,
};

Extent extentOf(const std::vector<WrittenLine>& lines, bool queues) {
    const auto isUnknown = [](const WrittenLine& line) {
        return line.name.empty() && line.text.text().starts_with(holeFor(""));
    };
    const auto namesProgram = [](const WrittenLine& line) { return base::sameName(line.name, "executable"); };
    if (std::ranges::any_of(lines, isUnknown)) return Extent::Part;
    if (queues && std::ranges::none_of(lines, &WrittenLine::isKeyed)) return Extent::File;
    return std::ranges::all_of(lines, &WrittenLine::isKeyed) && std::ranges::any_of(lines, namesProgram) ? Extent::Pairs
                                                                                                         : Extent::Part;
}

class DraftAssembler {
public:
    DraftAssembler(const base::SourcePtr& source, const ReadOptions& options) : source_(source), options_(options) {}

    void add(const Passage& passage) {
        const Snippet* missed = nullptr;
        for (const auto& run : runsThrough(passage, base::kDraftBranches.value, missed)) {
            std::vector<WrittenLine> description;
            for (WrittenLine& line : writtenLines(run, options_)) {
                base::kEmbeddedWork.check(work_ += 1 + line.text.text().size() / kBytesPerStep);
                const bool queues = classifyLine(line.text.text(), Language::Submit).kind == Statement::Kind::Queue &&
                                    line.name.empty();
                description.push_back(std::move(line));
                if (queues) addDescription(std::exchange(description, {}), true);
            }
            addDescription(description, false);
        }
        if (missed != nullptr) notChecked(missed->text.locateAll(), base::kDraftBranches.complaint());
    }

    void notChecked(const base::Location& place, const std::string& cause) {
        const base::Location shown = place ? place : base::fileLocation(source_->name());
        notes_.try_emplace(shown.span.begin, skippedInput("this was not checked: " + cause, shown));
    }

    Drafts finish() {
        Drafts result;
        for (auto& [key, draft] : drafts_) result.all.push_back(std::move(draft));
        for (auto& [at, note] : notes_) {
            if (!checked_.contains(at)) result.notes.push_back(std::move(note));
        }
        return result;
    }

private:
    static constexpr std::size_t kBytesPerStep = 32;

    /// Whether a line that is named as a policy is one, and can be checked.
    bool isCheckable(const WrittenLine& line, Language language) {
        if (usesPolicyTemplate(line)) return true;
        const std::string_view value = line.value();
        if ((line.isKeyed && !isPolicyKey(line.name, language)) || value.ends_with("...") || value.empty())
            return false;
        // As in a manual's `periodic_hold = <expression>`.
        const base::Location written = line.text.locate(spanIn(line.text.text(), value));
        const std::string_view shown = written ? written.text() : value;
        if (shown.starts_with('<') && shown.ends_with('>') && !shown.starts_with("<%")) return false;
        const bool isCondition = namesCondition(line.name);
        if (isOneHole(value)) {
            if (isCondition)
                notChecked(line.place(), fmt::format("the value of `{}` is not known until the code runs", line.name));
            return !isCondition;
        }
        const bool parses = parsesAsExpression(value, options_.release);
        const bool isTruth = base::sameName(value, "true") || base::sameName(value, "false");
        // Prose, or the name of something else.
        const bool isCode = hasOperator(value) || isTruth || (parses && value.find('(') != std::string_view::npos);
        if (isCondition && (line.isKeyed || line.isGuessed) && !isCode) return false;
        const bool isList = base::endsWithName(line.name, "NAMES") || base::startsWithName(line.name, "JOB_");
        if (parses || isList || !(line.isGuessed || hasQuotesForLaterStep(value))) return true;
        notChecked(line.place(), fmt::format("`{}` is built in steps that could not be followed", line.name));
        return false;
    }

    /// Quotes that are doubled or escaped, as for SQL or a shell, which undoes that before HTCondor sees them.
    bool hasQuotesForLaterStep(std::string_view value) const {
        std::string plain(value);
        for (const std::string_view written : {"\"\"", "\\\""}) {
            for (std::size_t at = 0; (at = plain.find(written, at)) != std::string::npos; ++at) plain.erase(at, 1);
        }
        return plain.size() < value.size() && parsesAsExpression(plain, options_.release);
    }

    /// The line, with a hole for its value if that may not be what HTCondor gets.
    base::MappedText trusted(const WrittenLine& line) const {
        const bool mayBeReworked =
            (line.isKeyed && !base::startsWithName(line.name, "request")) || hasQuotesForLaterStep(line.value());
        const bool isQuantity = base::startsWithName(line.name, "request") && !hasOperator(line.value());
        if (!(line.isGuessed || mayBeReworked) || isQuantity || parsesAsExpression(line.value(), options_.release))
            return line.text;
        base::MappedText text = line.text.slice(base::Span::of(0, line.name.size()));
        text.appendGenerated(" = ");
        text.append(holeAt(line.place(), line.name));
        return text;
    }

    void addDescription(const std::vector<WrittenLine>& lines, bool queues) {
        if (!queues && std::ranges::any_of(lines, readsTemplateArgument)) return;
        const Extent extent = extentOf(lines, queues);
        for (const Language language : {Language::Submit, Language::Config}) {
            const auto isPolicy = [&](const WrittenLine& line) {
                return usesPolicyTemplate(line) ? language == Language::Config
                                                : languageOfPolicy(line.name) == language;
            };
            if (std::ranges::none_of(lines, isPolicy)) continue;
            std::set<std::string> used;
            for (const WrittenLine& line : lines) {
                for (const std::string& name : macrosUsedIn(line.text.text())) used.insert(base::lower(name));
            }
            // Each value that a policy is given gets a branch. Of any other name, the last value counts.
            Passage kept;
            base::NameMap<std::pair<std::size_t, std::size_t>> settings;
            base::Location first;
            for (const WrittenLine& line : lines) {
                const bool isWanted = used.contains(base::lower(line.name)) ||
                                      (language == Language::Submit
                                           ? bearsOnPolicy(line)
                                           : !line.isKeyed && !line.name.empty() && !languageOfPolicy(line.name));
                if (isPolicy(line) ? !isCheckable(line, language) : !isWanted) continue;
                const bool isAlone = !line.isKeyed || namesCondition(line.name) || language == Language::Config;
                if (isPolicy(line) && isAlone && !first) first = line.place();
                if (isPolicy(line)) checked_.insert(line.place().span.begin);
                auto& [condition, arm] = settings.try_emplace(line.name, settings.size(), 0).first->second;
                const bool addsToItself =
                    base::lower(line.value()).find("$(" + base::lower(line.name)) != std::string::npos;
                if (isPolicy(line) && !addsToItself && !usesPolicyTemplate(line)) ++arm;
                kept.push_back({isPolicy(line) ? line.text : trusted(line), {{condition, arm}}});
            }
            if (!first) continue;
            if (queues && language == Language::Submit) kept.push_back({queueLineOf(lines.back())});
            const Snippet* missed = nullptr;
            for (const auto& run : runsThrough(kept, base::kDraftBranches.value, missed))
                addDraft(run, language, first, extent);
            if (missed != nullptr) notChecked(missed->text.locateAll(), base::kDraftBranches.complaint());
        }
    }

    /// The files that it names do not exist until the program has run, so only its variables are kept.
    base::MappedText queueLineOf(const WrittenLine& line) const {
        const std::string text = base::lower(line.text.text());
        const bool listsItems = text.find(" in ") != std::string::npos && text.ends_with(')') && !hasHole(text);
        return listsItems ? line.text : line.text.slice(base::Span::of(0, std::string_view("queue").size()));
    }

    void addDraft(const std::vector<const Snippet*>& run, Language language, const base::Location& first,
                  Extent extent) {
        // The program may name its executable in a way that we cannot see.
        base::MappedText text =
            base::MappedText::generated(language == Language::Submit ? "executable = program\n" : "");
        std::string places;
        for (const Snippet* line : run) {
            text.append(line->text);
            text.appendGenerated("\n");
            places += fmt::format("{} ", line->text.locateAll().span.begin);
        }
        base::kEmbeddedWork.check(work_ += run.size() + text.text().size() / kBytesPerStep);
        const auto [entry, isNew] = drafts_.try_emplace({first.span.begin, places + text.text()});
        if (!isNew) return;
        base::kDraftsPerFile.check(drafts_.size() - 1);
        entry->second = {base::assembledSource(source_->name(), text), language, {}, extent == Extent::Part};
        for (std::string& name : macrosUsedIn(text.text())) {
            // A queue line, a DAG or a command line that sets it would name it somewhere else in the file.
            const auto count = [&](const std::string& part) {
                std::size_t times = 0;
                for (std::size_t at = 0; (at = source_->text().find(part, at)) != std::string::npos; at += part.size())
                    ++times;
                return times;
            };
            base::kEmbeddedWork.check(work_ += source_->text().size() / (kBytesPerStep * kBytesPerStep));
            const bool isKnown =
                language == Language::Config && htcondor::findKnobDefault(name, options_.release) != nullptr;
            if (!isKnown && (extent != Extent::File || count(name) > count("$(" + name) || count("VARS") > 0))
                entry->second.suppliedMacros.push_back(std::move(name));
        }
    }

    const base::SourcePtr& source_;
    const ReadOptions& options_;
    std::map<std::pair<std::size_t, std::string>, Draft> drafts_;
    std::map<std::size_t, base::Diagnostic> notes_;  ///< By place.
    std::set<std::size_t> checked_;
    std::size_t work_ = 0;
};

}  // namespace

std::vector<std::string> attributesSetIn(std::string_view text) {
    std::set<std::string> names;
    for (std::size_t at = 0; (at = text.find_first_of("+.", at)) != std::string_view::npos;) {
        const bool isMark = text[at] == '+' || base::endsWithName(text.substr(0, at), "MY");
        const std::size_t begin = ++at;
        while (at < text.size() && base::isNameCharacter(text[at])) ++at;
        const std::string_view next = skipBlanks(text.substr(at, 80));
        if (isMark && at > begin && next.find_first_of("=:\"'") == 0) names.emplace(text.substr(begin, at - begin));
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> macrosUsedIn(std::string_view text) {
    std::set<std::string> names;
    MacroScanner scanner;
    for (std::size_t at = 0; const auto reference = scanner.find(text, at); at = reference->span.end) {
        if (!reference->fallback && !reference->name.empty() && !reference->isDollar()) names.emplace(reference->name);
    }
    return {names.begin(), names.end()};
}

bool numbersJobs(std::string_view macro) {
    return isAmongWords(base::lower(macro), "cluster clusterid process procid jobid step row itemindex");
}

Drafts embeddedDrafts(const base::SourcePtr& source, Host host, const ReadOptions& options) {
    DraftAssembler assembler(source, options);
    try {
        base::kHostFileSize.check(source->text().size());
        Script script(options);
        readHost(wholeFile(source), host, script);
        for (const Passage& passage : script.finish()) assembler.add(passage);
    } catch (const base::LimitError& error) {
        assembler.notChecked({}, error.diagnostic().message);
    }
    Drafts drafts = assembler.finish();
    std::erase_if(drafts.all, [](const Draft& draft) { return !draft.text; });
    return drafts;
}

}  // namespace holdcheck::readers
