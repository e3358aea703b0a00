#include "readers/submit/dag.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "readers/macros/expression_reader.h"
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
        if (line.keyword == "RETRY" && words.size() > 2 && base::toInteger(words[2]) > 0)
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

void forEachDagLine(const base::SourcePtr& source, const std::function<void(const DagLine&)>& visit) {
    Problems problems(true);
    LineReader lines(wholeFile(source), Language::Submit, problems);
    while (const auto text = lines.nextVerbatim()) {
        DagLine line{*text, {}, base::splitWords(text->text(), " \t")};
        if (line.words.size() < 2) continue;
        line.keyword = base::upper(line.words[0]);
        const bool mayDescribe = line.isNode() || (line.keyword == "SUBMIT-DESCRIPTION" && line.words.size() > 2);
        if (mayDescribe && (line.words[2] == "{" || line.words[2].starts_with("@=")))
            line.description =
                takeDescription(lines, line.words[2] == "{" ? "}" : "@" + std::string(line.words[2].substr(2)));
        visit(line);
    }
}

Dag readDag(const base::SourcePtr& source) { return DagReader().read(source); }

}  // namespace holdcheck::readers
