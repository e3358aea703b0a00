#include "readers/submit/dag.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/lines.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {
namespace {

using DagWords = std::vector<std::string_view>;

class DagReader {
public:
    explicit DagReader(const base::SourcePtr& source)
        : source_(source), lines_(wholeFile(source), Language::Submit, problems_) {}

    Dag read() {
        while (const auto line = lines_.nextVerbatim()) {
            const DagWords words = base::splitWords(line->text(), " \t");
            if (words.size() >= 2) readLine(*line, base::upper(words[0]), words);
        }
        std::erase_if(dag_.submitFiles, [&](const DagFile& file) { return describedHere_.contains(file.name); });
        dag_.macros.insert(macros_.begin(), macros_.end());
        dag_.attributes.assign(attributes_.begin(), attributes_.end());
        return std::move(dag_);
    }

private:
    void readLine(const base::MappedText& line, const std::string& keyword, const DagWords& words) {
        const bool isNode = keyword == "JOB" || keyword == "NODE" || keyword == "FINAL" || keyword == "SERVICE" ||
                            keyword == "PROVISIONER";
        const std::size_t dagWord = keyword == "INCLUDE"  ? 1
                                    : keyword == "SPLICE" ? 2
                                    : keyword == "SUBDAG" ? 3
                                                          : words.size();
        if (dagWord < words.size()) dag_.dags.push_back(fileAt(line, words, dagWord));
        if (keyword == "VARS") readVariables(line.text());
        if (words.size() < 3 || (!isNode && keyword != "SUBMIT-DESCRIPTION")) return;
        if (words[2] == "{" || words[2].starts_with("@=")) {
            describedHere_.emplace(words[1]);
            readDescription(words[2] == "{" ? "}" : "@" + std::string(words[2].substr(2)));
        } else if (std::none_of(words.begin() + 3, words.end(),
                                [](std::string_view word) { return base::sameName(word, "NOOP"); })) {
            DagFile file = fileAt(line, words, 2);
            if (named_.insert(file.name).second) dag_.submitFiles.push_back(std::move(file));
        }
    }

    static DagFile fileAt(const base::MappedText& line, const DagWords& words, std::size_t index) {
        const auto unquoted = [](std::string_view word) {
            return std::string(word.starts_with('"') && word.size() > 1 ? word.substr(1, word.size() - 2) : word);
        };
        DagFile file{unquoted(words[index]), line.locate(spanIn(line.text(), words[index]))};
        for (std::size_t i = index + 1; i + 1 < words.size(); ++i) {
            if (base::sameName(words[i], "DIR") && !file.name.starts_with('/'))
                file.name = unquoted(words[i + 1]) + "/" + file.name;
        }
        return file;
    }

    void readDescription(const std::string& closing) {
        base::Location text = lines_.peek();
        while (true) {
            text.span.end = lines_.peek().span.begin;
            const auto line = lines_.nextVerbatim();
            if (!line || line->text().substr(0, line->text().find_first_of(" \t")) == closing) break;
        }
        dag_.descriptions.push_back(text);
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

    base::SourcePtr source_;
    Problems problems_{true};
    LineReader lines_;
    Dag dag_;
    std::set<std::string> describedHere_;
    std::set<std::string> named_;
    std::set<std::string> attributes_;
    std::set<std::string> macros_{"JOB",        "NODE_NAME",    "RETRY",       "MAX_RETRIES",
                                  "DAG_STATUS", "FAILED_COUNT", "DAGManJobId", "DAG_PARENT_NAMES"};
};

}  // namespace

Dag readDag(const base::SourcePtr& source) { return DagReader(source).read(); }

}  // namespace holdcheck::readers
