#include "readers/submit/dag_node.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <map>

#include "base/limits.h"
#include "readers/macros/macro_file.h"
#include "readers/submit/dag.h"

namespace holdcheck::readers {
namespace {

/// The next `name = "value"` of a `VARS` line; nothing if there is none.
std::optional<DagNode::Variable> takeVariable(std::string_view& text, const htcondor::Release& release) {
    const bool isLenient = release.has(htcondor::Behaviour::DagValuesNeedNoQuotes);
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) return std::nullopt;
    DagNode::Variable variable{std::string(base::trim(text.substr(0, equals)))};
    const std::string_view quoted = skipBlanks(text.substr(equals + 1));
    if (quoted.empty() || variable.name.empty() || variable.name.find_first_of(" \t\"'") != std::string::npos)
        return std::nullopt;
    const char quote = quoted.front();
    if (quote != '"' && !isLenient) return std::nullopt;
    if (quote != '"' && quote != '\'') {
        variable.value = quoted.substr(0, quoted.find_first_of(" \t"));
        text = skipBlanks(quoted.substr(variable.value.size()));
        return variable.value.find_first_of("\"'") == std::string::npos ? std::optional(variable) : std::nullopt;
    }
    for (std::size_t at = 1; at < quoted.size(); ++at) {
        if (quoted[at] == quote) {
            text = skipBlanks(quoted.substr(at + 1));
            return variable;
        }
        if (quoted[at] == '\\' && at + 1 < quoted.size() && (quoted[at + 1] == quote || quoted[at + 1] == '\\')) ++at;
        variable.value += quoted[at];
    }
    return std::nullopt;
}

class NodeSearch {
public:
    NodeSearch(const base::SourcePtr& dag, std::string name, const ReadOptions& options)
        : dag_(dag), options_(options), files_(options.files, dag->name(), problems_), node_{std::move(name)} {}

    DagNode find() && {
        if (node_.name.empty()) {
            read(dag_, 0, [&](const DagLine& line) { noteName(line); });
            if (nodeCount_ != 1) refuseName(nodeCount_ == 0 ? "this DAG has no node" : "this DAG has several nodes");
            node_.name = names_.front();
        }
        read(dag_, 0, [&](const DagLine& line) { take(line); });
        if (!node_.place) refuseName(fmt::format("this DAG has no node `{}`", node_.name));
        if (node_.description) return std::move(node_);
        const auto described = descriptions_.find(file_.name);
        if (described != descriptions_.end()) {
            node_.description = described->second;
        } else if (const base::SourcePtr source = files_.read(file_.name, file_.place, NamedFiles::Need::Required)) {
            node_.description = wholeFile(source);
        } else {
            throw base::InputError("holdcheck never runs a command, so this node cannot be read", file_.place);
        }
        return std::move(node_);
    }

private:
    void read(const base::SourcePtr& source, std::size_t depth, const std::function<void(const DagLine&)>& visit) {
        Problems ofText(true);
        const LineReader check(wholeFile(source), Language::Submit, ofText);
        if (!ofText.all().empty()) throw base::InputError(ofText.all().front());
        forEachDagLine(source, [&](const DagLine& line) {
            if (line.keyword != "INCLUDE") return visit(line);
            const DagFile file = line.fileAt(1);
            base::kIncludeDepth.check(depth + 1, file.place);
            if (const auto included = files_.read(file.name, file.place, NamedFiles::Need::Required))
                read(included, depth + 1, visit);
        });
    }

    void noteName(const DagLine& line) {
        constexpr std::size_t kMostNamed = 5;
        if (line.isNode() && ++nodeCount_ <= kMostNamed) names_.emplace_back(line.words[1]);
    }

    [[noreturn]] void refuseName(std::string message) const {
        base::Diagnostic diagnostic(std::move(message));
        diagnostic.label(base::fileLocation(dag_->name()));
        if (!names_.empty())
            diagnostic.hint("to pick one of its " + base::counted(static_cast<long long>(nodeCount_), "node"), "node",
                            names_.front());
        if (node_.name.find('+') != std::string::npos) diagnostic.help("for a node of a splice, give the spliced DAG");
        throw base::InputError(std::move(diagnostic));
    }

    bool isForNode(std::string_view name) const { return name == node_.name || base::sameName(name, "ALL_NODES"); }

    void take(const DagLine& line) {
        const std::vector<std::string_view>& words = line.words;
        if (auto misspelling = line.misspelling()) throw base::InputError(std::move(*misspelling));
        noteName(line);
        if (line.description) descriptions_.emplace(words[1], line.description);
        if (line.isNode() && words[1] == node_.name) {
            node_.place = line.text.locateAll();
            node_.description = line.description;
            file_ = line.fileAt(2);
            refuseIfNeverSubmitted(line);
        } else if (line.keyword == "ABORT-DAG-ON" && isForNode(words[1])) {
            takeAbort(line);
        } else if (line.keyword == "VARS" && isForNode(words[1])) {
            takeVariables(line);
        } else if (line.keyword == "RETRY" && isForNode(words[1])) {
            takeRetry(line);
        } else if (line.keyword == "SCRIPT") {
            const auto kind = std::ranges::find_if(words, [](std::string_view word) {
                return base::sameName(word, "PRE") || base::sameName(word, "POST");
            });
            if (words.end() - kind > 1 && isForNode(kind[1])) node_.scripts.push_back(line.text.locateAll());
        }
    }

    static void refuseIfNeverSubmitted(const DagLine& line) {
        for (std::size_t i = 3; i < line.words.size(); ++i) {
            const std::string_view word = line.words[i];
            if (base::sameName(word, "DIR")) ++i;
            if (!base::sameName(word, "NOOP") && !base::sameName(word, "DONE")) continue;
            throw base::InputError(base::Diagnostic(fmt::format("DAGMan submits no job for a node marked `{}`", word))
                                       .label(line.text.locate(spanIn(line.text.text(), word)))
                                       .help("give the node's submit file instead of the DAG"));
        }
    }

    void takeAbort(const DagLine& line) {
        const std::optional<long long> code = line.words.size() > 2 ? base::toInteger(line.words[2]) : std::nullopt;
        if (!code || *code < INT_MIN || *code > INT_MAX)
            throw base::InputError("this is not `ABORT-DAG-ON NODE CODE`", line.text.locateAll());
        node_.abortExit = static_cast<int>(*code);
    }

    void takeVariables(const DagLine& line) {
        const std::string_view mode = line.words.size() > 2 ? line.words[2] : "";
        const bool hasMode = base::sameName(mode, "PREPEND") || base::sameName(mode, "APPEND");
        const std::string_view all = line.text.text();
        std::string_view rest = skipBlanks(all.substr(spanIn(all, line.words[hasMode ? 2 : 1]).end));
        while (!rest.empty()) {
            std::optional<DagNode::Variable> variable = takeVariable(rest, options_.release);
            if (!variable)
                throw base::InputError("`VARS` takes pairs of the form `name=\"value\"`",
                                       line.text.locate(spanIn(all, rest)));
            variable->isAppended = hasMode ? base::sameName(mode, "APPEND")
                                           : !options_.release.has(htcondor::Behaviour::DagVariablesComeFirst);
            node_.variables.push_back(std::move(*variable));
            base::kDefinitions.check(node_.variables.size(), line.text.locateAll());
        }
    }

    void takeRetry(const DagLine& line) {
        const std::optional<DagLine::Retry> retry = line.retry();
        if (!retry) throw base::InputError(line.complaintAboutRetry());
        node_.retries = retry->count;
        node_.unlessExit = retry->unlessExit;
        node_.retryLine = line.text.locateAll();
    }

    base::SourcePtr dag_;
    const ReadOptions& options_;
    Problems problems_{false};
    NamedFiles files_;
    DagNode node_;
    DagFile file_;
    std::map<std::string, base::Location> descriptions_;
    std::vector<std::string> names_;  ///< The first few.
    std::size_t nodeCount_ = 0;
};

}  // namespace

ReadOptions DagNode::optionsOfTry(ReadOptions options, int retry) const {
    options.presets = {{"JOB", name},
                       {"RETRY", std::to_string(retry)},
                       {"DAG_STATUS", "0"},
                       {"FAILED_COUNT", "0"},
                       {"DAGManJobId", "0"},
                       {"MY.DAGManJobId", "0"},
                       {"MY.DAGNodeName", fmt::format("\"{}\"", name)}};
    // What the command line sets comes last, and so beats both.
    const auto given = std::exchange(options.defines, {});
    for (const Variable& variable : variables)
        (variable.isAppended ? options.defines : options.presets).emplace_back(variable.name, variable.value);
    options.defines.insert(options.defines.end(), given.begin(), given.end());
    return options;
}

DagNode readDagNode(const base::SourcePtr& dag, const std::string& name, const ReadOptions& options) {
    return NodeSearch(dag, name, options).find();
}

}  // namespace holdcheck::readers
