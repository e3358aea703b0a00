#include "readers/submit/dag.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "base/text.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/holes.h"
#include "readers/macros/lines.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {
namespace {

base::Location takeDescription(LineReader& lines, const std::string& closing) {
    base::Location text = lines.peek();
    while (true) {
        text.span.end = lines.peek().span.begin;
        const auto line = lines.nextVerbatim();
        if (!line || line->text().substr(0, line->text().find_first_of(" \t")) == closing) return text;
    }
}

class DagReader {
public:
    Dag read(const base::SourcePtr& source) {
        forEachDagLine(source, [&](const DagLine& line) { readLine(line); });
        addRetries();
        std::erase_if(dag_.submitFiles, [&](const DagFile& file) { return describedHere_.contains(file.name); });
        dag_.macros.insert(macros_.begin(), macros_.end());
        dag_.attributes.assign(attributes_.begin(), attributes_.end());
        return std::move(dag_);
    }

private:
    void readLine(const DagLine& line) {
        const std::vector<std::string_view>& words = line.words;
        const std::size_t dagWord = line.keyword == "INCLUDE"  ? 1
                                    : line.keyword == "SPLICE" ? 2
                                    : line.keyword == "SUBDAG" ? 3
                                                               : words.size();
        if (dagWord < words.size()) dag_.dags.push_back(line.fileAt(dagWord));
        if (line.keyword == "VARS") readVariables(line.text.text());
        noteErrorIn(line);
        if (line.keyword == "RETRY" && line.retry().value_or(DagLine::Retry{}).count > 0)
            retries_.try_emplace(base::sameName(words[1], "ALL_NODES") ? "" : std::string(words[1]),
                                 line.text.locateAll());
        if (line.description) {
            describedHere_.emplace(words[1], line.description);
            if (line.isNode()) fileOfNode_.emplace(words[1], words[1]);
            dag_.descriptions.push_back(line.description);
        } else if (line.isNode() && std::none_of(words.begin() + 3, words.end(),
                                                 [](std::string_view word) { return base::sameName(word, "NOOP"); })) {
            DagFile file = line.fileAt(2);
            fileOfNode_.emplace(words[1], file.name);
            if (named_.insert(file.name).second) dag_.submitFiles.push_back(std::move(file));
        }
    }

    void noteErrorIn(const DagLine& line) {
        constexpr std::size_t kMostErrors = 10;
        if (dag_.errors.size() == kMostErrors) return;
        if (auto misspelling = line.misspelling()) dag_.errors.push_back(std::move(*misspelling));
        if (line.keyword != "RETRY" || line.retry()) return;
        // Anything but a plain word may be for a program to fill in.
        const auto isPlain = [](std::string_view word) {
            return std::ranges::all_of(word, base::isNameCharacter) && !isPlaceholder(word);
        };
        if (std::all_of(line.words.begin() + 2, line.words.end(), isPlain))
            dag_.errors.push_back(line.complaintAboutRetry());
    }

    void addRetries() {
        std::set<std::string_view> seen;
        for (const auto& [node, file] : fileOfNode_) {
            auto retry = retries_.find(node);
            if (retry == retries_.end()) retry = retries_.find("");
            if (retry == retries_.end() || !seen.insert(file).second) continue;
            const auto described = describedHere_.find(file);
            dag_.retries.push_back(described != describedHere_.end() ? DagRetry{{}, described->second, retry->second}
                                                                     : DagRetry{file, {}, retry->second});
        }
    }

    void readVariables(std::string_view line) {
        const std::vector<bool> inString = stringMask(line);
        for (std::size_t at = line.find('='); at != std::string_view::npos; at = line.find('=', at + 1)) {
            if (inString[at]) continue;
            const std::string_view before = base::trim(line.substr(0, at));
            const std::string_view name = before.substr(before.find_last_of(" \t\"=") + 1);
            const std::size_t prefix = name.starts_with('+') ? 1 : base::startsWithName(name, "MY.") ? 3 : 0;
            if (prefix > 0) attributes_.emplace(name.substr(prefix));
            macros_.insert((prefix > 0 ? "MY." : "") + std::string(name.substr(prefix)));
        }
    }

    Dag dag_;
    std::map<std::string, base::Location> describedHere_;
    std::map<std::string, std::string> fileOfNode_;
    std::map<std::string, base::Location> retries_;  ///< By node; for all nodes, under no name.
    std::set<std::string> named_;
    std::set<std::string> attributes_;
    std::set<std::string> macros_{"JOB", "RETRY", "DAG_STATUS", "FAILED_COUNT", "DAGManJobId", "DAG_PARENT_NAMES"};
};

}  // namespace

bool DagLine::isNode() const {
    return words.size() > 2 && (keyword == "JOB" || keyword == "NODE" || keyword == "FINAL" || keyword == "SERVICE" ||
                                keyword == "PROVISIONER");
}

DagFile DagLine::fileAt(std::size_t word) const {
    const auto unquoted = [](std::string_view name) {
        return std::string(name.starts_with('"') && name.size() > 1 ? name.substr(1, name.size() - 2) : name);
    };
    DagFile file{unquoted(words[word]), text.locate(spanIn(text.text(), words[word]))};
    for (std::size_t i = word + 1; i + 1 < words.size(); ++i) {
        if (base::sameName(words[i], "DIR") && !file.name.starts_with('/'))
            file.name = unquoted(words[i + 1]).append("/").append(file.name);
    }
    return file;
}

std::optional<DagLine::Retry> DagLine::retry() const {
    const auto number = [&](std::size_t index, long long least) {
        const std::optional<long long> value = base::toInteger(words[index]);
        return value >= least && value <= INT_MAX ? std::optional(static_cast<int>(*value)) : std::nullopt;
    };
    const bool hasExit = words.size() == 5 && base::sameName(words[3], "UNLESS-EXIT") && number(4, INT_MIN);
    const std::optional<int> count = words.size() == 3 || hasExit ? number(2, 0) : std::nullopt;
    if (!count) return std::nullopt;
    return Retry{*count, hasExit ? number(4, INT_MIN) : std::nullopt};
}

base::Diagnostic DagLine::complaintAboutRetry() const {
    return problem("invalid-statement", "this is not `RETRY NODE COUNT` or `RETRY NODE COUNT UNLESS-EXIT CODE`",
                   text.locateAll());
}

std::optional<base::Diagnostic> DagLine::misspelling() const {
    static const std::vector<std::string_view> kKeywords{"RETRY", "VARS", "ABORT-DAG-ON"};
    if (isNode() || keyword == "PARENT" || std::ranges::count(kKeywords, keyword) > 0 ||
        !base::isLetter(keyword.front()))
        return std::nullopt;
    const std::optional<std::string> meant = base::closestName(keyword, kKeywords);
    if (!meant) return std::nullopt;
    return problem("invalid-statement", fmt::format("DAGMan has no command `{}`", words[0]),
                   text.locate(spanIn(text.text(), words[0])))
        .help(fmt::format("did you mean `{}`?", *meant));
}

void forEachDagLine(const base::SourcePtr& source, const std::function<void(const DagLine&)>& visit) {
    Problems problems(true);
    LineReader lines(wholeFile(source), Language::Submit, problems);
    while (const auto text = lines.nextVerbatim()) {
        DagLine line{*text, {}, base::splitWords(text->text(), " \t")};
        if (line.words.size() < 2) continue;
        line.keyword = base::upper(line.words[0]);
        std::ranges::replace(line.keyword, '_', '-');
        const bool mayDescribe = line.isNode() || (line.keyword == "SUBMIT-DESCRIPTION" && line.words.size() > 2);
        if (mayDescribe && (line.words[2] == "{" || line.words[2].starts_with("@=")))
            line.description =
                takeDescription(lines, line.words[2] == "{" ? "}" : "@" + std::string(line.words[2].substr(2)));
        visit(line);
    }
}

Dag readDag(const base::SourcePtr& source) { return DagReader().read(source); }

}  // namespace holdcheck::readers
