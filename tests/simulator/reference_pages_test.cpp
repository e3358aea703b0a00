// The pages, and parts of pages, that are made from the code's own tables.
#include <fmt/core.h>

#include <algorithm>

#include "htcondor/attribute_meanings.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "simulator/usage/faults.h"
#include "simulator/workloads.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck;

namespace {

/// Markdown ends a cell at a bar even in code, and takes `<Name>` outside code for a tag.
std::string tableCell(std::string_view text) {
    std::string cell;
    bool inCode = false;
    for (const char c : text) {
        if (c == '`') inCode = !inCode;
        if (c == '|') cell += '\\';
        cell += c == '<' && !inCode ? std::string("&lt;") : std::string(1, c);
    }
    return cell;
}

}  // namespace

TEST_CASE("docs/releases.md lists the release table") {
    std::vector<htcondor::BehaviourInfo> behaviours = htcondor::allBehaviours();
    std::ranges::stable_sort(behaviours, {}, [](const htcondor::BehaviourInfo& info) { return info.since.back(); });
    std::vector<std::string> series;
    for (const htcondor::Release& release : htcondor::longLivedReleases()) series.push_back(release.text());
    std::string page = fmt::format(
        "# HTCondor releases\n\n"
        "`--htcondor` takes any release from 8.4 on. The default is {}, and the newest that holdcheck knows is {}.\n"
        "`24.0` means the newest known release of that series. A single number means the last long-lived series that "
        "starts\nwith it, and `25` the newest release of all. The long-lived series end at\n{}.\n\n"
        "A newer release is taken to act as the newest known, and the result says so with the assumption "
        "`unknown-release`.\nGates do not pass on it until you accept it, unless the release is a later one of a known "
        "series.\n\n"
        "Where a row names several releases, the last brings the change to all later ones, and the others to their own "
        "series\n"
        "only. [Attributes](attributes.md) and [functions](functions.md) have their own first releases. The table is "
        "made from\n"
        "`htcondor/behaviours.def`.\n\n| Since | What changed |\n|---|---|\n",
        htcondor::Release().text(), htcondor::seriesEnds().back().text(), base::listed(series));
    for (const htcondor::BehaviourInfo& info : behaviours) {
        std::string since;
        for (const htcondor::Version& version : info.since) since += (since.empty() ? "" : ", ") + version.text();
        page += fmt::format("| {} | {} |\n", since, tableCell(info.summary));
    }
    tests::checkGenerated("docs/releases.md", page);
}

TEST_CASE("docs/attributes.md lists the catalogue") {
    std::string page =
        "# Job attributes and hold codes\n\n"
        "This page says what a policy can read, and when. The tables are made from `htcondor/`, which the simulator "
        "and the "
        "linter\n"
        "use too. That folder also names the attributes that matter little to policy, so that they are not taken for "
        "typos.\n\n"
        "| Attribute | Type | Defined from | Updated by | Lifetime | Since | Meaning "
        "|\n|---|---|---|---|---|---|---|\n";
    for (const htcondor::AttributeInfo& info : htcondor::attributeCatalogue()) {
        if (!info.isDescribed()) continue;
        std::string meaning;
        for (const std::string_view part : {htcondor::meaningOfAttribute(info.name), info.note}) {
            if (!part.empty()) meaning += fmt::format("{}{}.", meaning.empty() ? "" : " ", part);
        }
        page += fmt::format("| `{}` | {}{}{} | {} | {} | {} | {} | {} |\n", info.name, nameOf(info.type),
                            info.unit == htcondor::AttributeUnit::None ? "" : ", ", nameOf(info.unit),
                            nameOf(info.definedFrom), nameOf(info.updatedBy), nameOf(info.lifetime),
                            info.since ? info.since->text() : "", tableCell(meaning));
    }
    page +=
        "\n## Hold codes\n\nCodes from 1000 on appear only in `VacateReasonCode`.\n\n| Code | Name | Meaning | Subcode "
        "|\n|---|---|---|---|\n";
    for (const htcondor::HoldCodeInfo& info : htcondor::holdCodes())
        page += fmt::format("| {} | `{}` | {} | {} |\n", info.code, info.name, info.meaningAndRemark(), info.subcode);
    tests::checkGenerated("docs/attributes.md", page);
}

TEST_CASE("docs/workloads.md lists the workloads and faults") {
    std::string page =
        "# Workloads and faults\n\n"
        "A workload is a made-up job for `simulate` and `test`, sized to the job's requests. Parameters follow a "
        "colon:\n"
        "`--workload stalls:duration=8h,at=1h`.\n\n| Workload | What it does |\n|---|---|\n";
    for (const simulator::WorkloadInfo& info : simulator::namedWorkloads())
        page += fmt::format("| `{}` | {} |\n", info.name, info.summary);
    page += "\n| Parameter | Takes | Sets |\n|---|---|---|\n";
    for (const simulator::WorkloadParameter& parameter : simulator::workloadParameters())
        page += fmt::format("| `{}` | {} | {} |\n", parameter.name, parameter.value, parameter.summary);
    page +=
        "\n## Faults\n\n"
        "`--fault NAME` makes what the shadow learns of a job wrong or late, in a way that real pools have shown.\n"
        "The job's true usage stays as it is, so a hold that a wrong measurement causes is premature.\n"
        "`late-input-notice` is a race, which changes no measurement and makes no hold premature.\n"
        "The Docker faults set `WantDocker`, and `untracked-session` sets `InteractiveJob`.\n\n| Fault | What goes "
        "wrong |\n|---|---|\n";
    for (const simulator::FaultInfo& info : simulator::allFaults())
        page += fmt::format("| `{}` | {} |\n", info.name, info.summary);
    tests::checkGenerated("docs/workloads.md", page);
}
