#include "readers/file_kind.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "htcondor/submit_commands.h"
#include "readers/embedded/drafts.h"
#include "readers/embedded/policy_words.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

bool startsLineOf(FileKind kind, std::string_view line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t="));
    const std::string_view rest = skipBlanks(line.substr(word.size()));
    if (kind == FileKind::Dag)
        return (base::sameName(word, "JOB") || base::sameName(word, "SUBMIT-DESCRIPTION")) && !rest.starts_with('=');
    if (kind == FileKind::Submit) {
        const htcondor::SubmitCommand* command = rest.starts_with('=') ? htcondor::findSubmitCommand(word) : nullptr;
        const bool isPolicy =
            command != nullptr && (command->name.starts_with("periodic_") || command->name.starts_with("on_exit_"));
        const bool describesJob = base::sameName(word, "executable") || base::sameName(word, "universe");
        return rest.starts_with('=') ? isPolicy || describesJob : base::sameName(word, "queue");
    }
    return languageOfPolicy(word) == Language::Config ||
           (base::sameName(word, "use") && base::startsWithName(rest, "POLICY"));
}

std::string withoutTemplateEnding(std::string_view path) {
    std::string name = base::lower(base::fileNameOf(path));
    for (const std::string_view ending :
         {".j2", ".jinja", ".jinja2", ".erb", ".epp", ".template", ".tmpl", ".tpl", ".tftpl", ".in"}) {
        if (name.ends_with(ending)) name.resize(name.size() - ending.size());
    }
    return name;
}

/// What the lines of a file are, with their continuations and blocks.
struct LineCensus {
    std::size_t statements = 0;
    std::size_t others = 0;
    std::size_t sections = 0;
    bool queues = false;
    bool namesProgram = false;
    bool hasSubmitPolicy = false;
    bool hasPoolPolicy = false;
    bool hasPrefixedPolicy = false;  ///< Such as `condor.periodic_remove`.

    /// Counting stops at `mostOthers`, or once the other lines are well ahead.
    explicit LineCensus(std::string_view text, std::size_t mostOthers = std::string_view::npos) {
        constexpr std::size_t kPatience = 12;
        if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
        bool isContinued = false;
        for (std::size_t begin = 0, end = 0; begin < text.size() && others < statements + kPatience; begin = end + 1) {
            if (others == mostOthers) break;
            end = std::min(text.find('\n', begin), text.size());
            const std::string_view line = base::trim(text.substr(begin, end - begin));
            if (line.starts_with('#')) continue;
            if (!closing_.empty()) {
                if (line.starts_with(closing_)) closing_.clear();
            } else if (!std::exchange(isContinued, line.ends_with('\\')) && !line.empty()) {
                count(line);
            }
        }
    }

    bool areMostlyStatements() const { return statements > 0 && others * 2 <= statements; }

private:
    void count(std::string_view line) {
        if (const std::string_view name = assignedName(line); !name.empty()) {
            // An assignment in a program ends as none does here.
            ++(line.ends_with(';') || line.ends_with("\"\"\"") || line.ends_with("'''") ? others : statements);
            const std::string_view rest = skipBlanks(line.substr(name.size()));
            if (rest.starts_with('@')) closing_ = "@" + std::string(skipBlanks(rest.substr(2)));
            const std::optional<Language> language = languageOfPolicy(name);
            hasPrefixedPolicy = hasPrefixedPolicy || (!language && languageOfPolicy(name.substr(name.rfind('.') + 1)));
            // A job's ad has `PeriodicHold` too.
            hasSubmitPolicy =
                hasSubmitPolicy || (language == Language::Submit && name.find_first_of("_+") != std::string_view::npos);
            hasPoolPolicy = hasPoolPolicy || language == Language::Config;
            for (const std::string_view command : {"executable", "universe", "docker_image", "container_image"})
                namesProgram = namesProgram || base::sameName(name, command);
            return;
        }
        const Statement::Kind kind = classifyLine(line, Language::Submit).kind;
        const auto tag = findTemplateTag(line.substr(0, 200), 0);
        if (kind == Statement::Kind::Queue) {
            queues = true;
            ++statements;
            if (line.ends_with('(')) closing_ = ")";
        } else if (kind == Statement::Kind::Use || kind == Statement::Kind::Include) {
            hasPoolPolicy = hasPoolPolicy || startsLineOf(FileKind::Config, line);
            ++statements;
        } else if (line.starts_with('[') && line.ends_with(']')) {
            ++sections;
        } else if (!(tag && tag->span.begin == 0) && !isPlaceholder(line) && kind != Statement::Kind::Endif &&
                   !line.starts_with("if defined")) {
            ++others;
        }
    }

    std::string closing_;
};

}  // namespace

std::optional<FileKind> kindOfName(std::string_view path) {
    const std::string name = withoutTemplateEnding(path);
    if (name.ends_with(".sub") || name.ends_with(".submit") || name.ends_with(".jdl")) return FileKind::Submit;
    if (name.ends_with(".dag")) return FileKind::Dag;
    if (name.ends_with(".conf") || name.ends_with(".config") || name.starts_with("condor_config"))
        return FileKind::Config;
    return std::nullopt;
}

FileKind kindOf(const base::Source& source) {
    if (const auto kind = kindOfName(source.name())) return *kind;
    if (const std::optional<Host> host = recognise(source.name(), source.text()).host) {
        const std::vector<Draft> drafts = embeddedDrafts(std::make_shared<const base::Source>(source), *host, {}).all;
        const bool hasJob = std::ranges::find(drafts, Language::Submit, &Draft::language) != drafts.end();
        if (!drafts.empty()) return hasJob ? FileKind::Submit : FileKind::Config;
    }
    if (looksLike(FileKind::Dag, source.text())) return FileKind::Dag;
    return looksLike(FileKind::Submit, source.text()) ? FileKind::Submit : FileKind::Config;
}

bool looksLike(FileKind kind, std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        if (startsLineOf(kind, base::trim(text.substr(begin, end - begin)))) return true;
    }
    return false;
}

bool isMadeOfStatements(std::string_view text) { return LineCensus(text).areMostlyStatements(); }

std::optional<std::string> withLineFeeds(std::string_view text) {
    if (text.find('\n') != std::string_view::npos || text.find('\r') == std::string_view::npos) return std::nullopt;
    std::string lines(text);
    std::ranges::replace(lines, '\r', '\n');
    return lines;
}

Recognition recognise(std::string_view path, std::string_view text) {
    if (const std::optional<std::string> lines = withLineFeeds(text)) return recognise(path, *lines);
    const std::string name = withoutTemplateEnding(path);
    const std::optional<Host> interpreter = hostOfInterpreter(text);
    std::optional<Host> host = hostCalled(std::string_view(name).substr(name.rfind('.') + 1));
    if (interpreter && host != Host::Groovy) host = interpreter;
    if (host == Host::Markdown || host == Host::Rst) return {{}, host};

    // One line of another language confirms the name, unless that is a shell script's or an INI file's.
    const bool isProgram = host && host != Host::Shell && host != Host::Ini;
    const LineCensus lines(text, isProgram ? 1 : std::string_view::npos);
    if (isProgram && lines.others > 0) return {{}, host};
    const bool mayBeShell =
        lines.others > 0 && (text.find("<<") != std::string_view::npos || text.find("echo ") != std::string_view::npos);
    const bool isJob = lines.queues && (lines.namesProgram || lines.hasSubmitPolicy);
    std::optional<FileKind> named = kindOfName(path);
    if (name.ends_with(".cmd") || name.ends_with(".job") || name.ends_with(".condor")) named = FileKind::Submit;
    if (isJob && lines.areMostlyStatements() && (!mayBeShell || (named && host != Host::Shell)))
        return {FileKind::Submit};
    if (host && host != Host::Ini) return {{}, host};
    // HTCondor passes over headings. With many lines that it refuses too, the file is another tool's table.
    constexpr std::size_t kMostSlips = 3;
    const bool isOwn = lines.areMostlyStatements() &&
                       (lines.sections == 0 || (lines.hasPoolPolicy && !host && lines.others <= kMostSlips));
    // Other batch systems have `.jdl` and `.sub` files too.
    if (named && looksLike(*named, text) && (named != FileKind::Submit || lines.queues || lines.areMostlyStatements()))
        return {named};
    if (isOwn && lines.hasPoolPolicy) return {FileKind::Config};
    if (isOwn && lines.hasSubmitPolicy && !host && named != FileKind::Config) return {FileKind::Submit};
    // A name such as `site.cfg` says little.
    if (host == Host::Ini && isOwn && name.ends_with(".cfg") && !mentionsPolicy(text)) return {};
    if (host || !mentionsPolicy(text)) return {{}, host};
    if (mayBeShell && text.find("cat ") != std::string_view::npos) return {{}, Host::Shell};
    // Settings of another tool, with names such as `condor.periodic_remove`; but not a job's ad.
    const bool isSettings = lines.sections > 0 || (named == FileKind::Config && isOwn && lines.hasPrefixedPolicy);
    return {{}, isSettings && lines.statements >= lines.others ? std::optional(Host::Ini) : std::nullopt};
}

}  // namespace holdcheck::readers
