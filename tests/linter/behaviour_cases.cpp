#include "tests/linter/behaviour_cases.h"

#include <fmt/core.h>

#include "base/text.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

std::string withShorthandsSpeltOut(std::string line) {
    for (const auto& [word, meaning] :
         {std::pair<std::string_view, std::string_view>("RUN >", "JobStatus == 2 && AGE >"),
          {"RUN <", "JobStatus == 2 && AGE <"},
          {"AGE", "(time() - EnteredCurrentStatus)"},
          {"CPU ", "(RemoteUserCpu + RemoteSysCpu) "}}) {
        for (std::size_t at = line.find(word); at != std::string::npos; at = line.find(word, at + 1))
            line.replace(at, word.size(), meaning);
    }
    return line + "\n";
}

std::vector<BehaviourCase> readBehaviourCases() {
    const std::string text = tests::readFile(tests::projectPath("tests/data/lint/behaviour.txt"));
    std::vector<BehaviourCase> cases;
    for (const std::string_view line : base::splitWords(text, "\n")) {
        if (line.starts_with("== ")) {
            const std::vector<std::string_view> words = base::splitWords(line);
            cases.push_back({std::string(words[1]), words[2] == "submit" ? "job.sub" : "pool.conf",
                             words.size() > 3 ? htcondor::Release::parse(words[3]) : htcondor::Release()});
        } else if (!line.starts_with('#')) {
            const std::string spelt = withShorthandsSpeltOut(
                std::string(line.substr(line.starts_with('-') || line.starts_with('+') ? 1 : 0)));
            if (!line.starts_with('+') && cases.back().rule != "sound") cases.back().faulty += spelt;
            if (!line.starts_with('-')) cases.back().sound += spelt;
        }
    }
    for (BehaviourCase& each : cases) {
        for (std::string* file : {&each.faulty, &each.sound}) {
            if (each.fileName == "job.sub" && !file->empty()) *file = "executable = job\n" + *file + "queue\n";
        }
    }
    return cases;
}

}  // namespace

const std::vector<BehaviourCase>& behaviourCases() {
    static const std::vector<BehaviourCase> kCases = readBehaviourCases();
    return kCases;
}

std::vector<Finding> seriousFindingsOf(const std::string& path, const htcondor::Release& release) {
    const base::DiskFiles files;
    std::vector<Finding> findings =
        lintPaths({path}, {.read = {.files = &files}, .releases = {release}, .settings = std::make_shared<Settings>()})
            .findings;
    std::erase_if(findings, [](const Finding& finding) { return finding.diagnostic.severity == base::Severity::Note; });
    return findings;
}

std::string seriousRulesIn(const std::string& name, const std::string& text, const htcondor::Release& release) {
    std::string found;
    for (const Finding& finding : lintSource(base::makeSource(name, text), {.releases = {release}}).findings) {
        if (finding.diagnostic.severity == base::Severity::Note) continue;
        found += fmt::format("{}{}:{}", found.empty() ? "" : " ", finding.diagnostic.rule,
                             finding.diagnostic.location().line());
    }
    return found;
}

}  // namespace holdcheck::linter
