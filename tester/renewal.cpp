#include "tester/renewal.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tester/files/rewriting.h"
#include "tester/files/test_file.h"
#include "tester/run_test.h"

namespace holdcheck::tester {
namespace {

/// The cases of one version of a file, and how each fares.
struct TestedVersion {
    std::string text;
    std::vector<TestCase> cases;
    std::vector<std::vector<Mismatch>> mismatches;  ///< By case; empty also if it cannot be run.

    bool meets(std::size_t test, std::size_t expectation) const {
        return std::ranges::count(mismatches[test], cases[test].expectations[expectation].get(), &Mismatch::of) == 0;
    }
};

TestedVersion testVersion(const base::SourcePtr& file, TestInputs& inputs) {
    TestedVersion version{.cases = readTestFile(file, *inputs.options().files)};
    version.text = version.cases.front().place.source->text();
    for (const TestCase& test : version.cases) {
        std::vector<Mismatch>& mismatches = version.mismatches.emplace_back();
        try {
            if (TestVerdict verdict = runTest(test, inputs); verdict.failure)
                mismatches = std::move(verdict.failure->mismatches);
        } catch (const base::InputError&) {
            continue;  // The run that follows the update reports it.
        }
    }
    return version;
}

/// Whether both have the same tests, and `after` meets all that `before` did.
bool losesNothing(const TestedVersion& before, const TestedVersion& after) {
    if (before.cases.size() != after.cases.size()) return false;
    for (std::size_t test = 0; test < before.cases.size(); ++test) {
        const std::size_t count = before.cases[test].expectations.size();
        if (before.cases[test].name != after.cases[test].name || count != after.cases[test].expectations.size())
            return false;
        for (std::size_t expectation = 0; expectation < count; ++expectation) {
            if (before.meets(test, expectation) && !after.meets(test, expectation)) return false;
        }
    }
    return true;
}

/// The value that suits all of them, if they are alike enough to have one.
std::optional<std::string> agreedText(const std::vector<const Renewal*>& renewals) {
    Renewal hull = *renewals.front();
    for (const Renewal* other : renewals) {
        if (other->place != hull.place || other->text != hull.text) return std::nullopt;
        hull.low = std::min(hull.low, other->low);
        hull.high = std::max(hull.high, other->high);
    }
    if (!hull.text.empty()) return hull.text;
    const auto written = [&](double end) {
        if (std::abs(end) == Interval::kOpen) return std::string();
        return hull.isTime ? base::formatDuration(static_cast<base::Seconds>(end)) : fmt::format("{}", end);
    };
    if (hull.low == hull.high) return written(hull.low);
    // A range of codes, or one that has grown, would check less than it did.
    const bool isOneRange = hull.low == renewals.front()->low && hull.high == renewals.front()->high;
    constexpr double kTimingSlack = 2 * base::kMinute;
    if (!isOneRange &&
        !(hull.isTime && hull.high - hull.low <= 2 * (renewals.front()->high - renewals.front()->low) + kTimingSlack))
        return std::nullopt;
    return written(hull.low) + ".." + written(hull.high);
}

struct ProposedEdit {
    yaml::TextEdit edit;
    RenewedFile::Change change;
};

std::vector<ProposedEdit> proposedEdits(const TestedVersion& version,
                                        const std::function<bool(const TestCase&)>& isChosen) {
    struct Users {
        std::size_t count = 0;
        std::vector<const Renewal*> renewals;
        RenewedFile::Change change;
    };
    std::map<std::uint32_t, Users> byPlace;
    for (std::size_t at = 0; at < version.cases.size(); ++at) {
        const TestCase& test = version.cases[at];
        for (const auto& expectation : test.expectations) ++byPlace[expectation->place.span.begin].count;
        for (const Mismatch& mismatch : version.mismatches[at]) {
            if (!mismatch.renewal || !isChosen(test)) continue;
            Users& users = byPlace[mismatch.of->place.span.begin];
            if (users.renewals.empty())
                users.change = {mismatch.place.line(), test.name, mismatch.expected, mismatch.actual};
            users.renewals.push_back(&*mismatch.renewal);
        }
    }
    std::vector<ProposedEdit> edits;
    for (const auto& [place, users] : byPlace) {
        const std::optional<std::string> text =
            users.renewals.size() == users.count ? agreedText(users.renewals) : std::nullopt;
        if (!text) continue;
        const Renewal& renewal = *users.renewals.front();
        const std::optional<yaml::TextEdit> edit =
            renewal.isWholeValue ? yaml::replaceValue(renewal.place, *text) : yaml::TextEdit{renewal.place.span, *text};
        if (edit) edits.push_back({*edit, users.change});
    }
    return edits;
}

}  // namespace

RenewedFile renewExpectations(const base::SourcePtr& file, TestInputs& inputs,
                              const std::function<bool(const TestCase&)>& isChosen) {
    // A run tells only the first thing that is wrong with an expectation, so one with many details takes many rounds.
    constexpr int kMostRounds = 40;
    RenewedFile renewed{.path = file->name()};
    TestedVersion version = testVersion(file, inputs);
    const std::string mark = file->text().starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
    const bool isPlainText = mark + version.text == file->text();
    const auto tryEdits = [&](const std::vector<ProposedEdit>& proposed) {
        std::vector<yaml::TextEdit> edits;
        std::ranges::transform(proposed, std::back_inserter(edits), &ProposedEdit::edit);
        try {
            TestedVersion next =
                testVersion(base::makeSource(file->name(), yaml::withEdits(version.text, edits)), inputs);
            if (next.text == version.text || !losesNothing(version, next)) return false;
            version = std::move(next);
        } catch (const base::InputError&) {
            return false;
        }
        std::ranges::transform(proposed, std::back_inserter(renewed.changes), &ProposedEdit::change);
        return true;
    };
    for (int round = 0; round < kMostRounds; ++round) {
        const std::vector<ProposedEdit> edits = proposedEdits(version, isChosen);
        if (edits.empty()) break;
        if (!isPlainText)
            throw base::InputError("only a file in plain UTF-8 can be updated", base::fileLocation(file->name()));
        if (!tryEdits(edits) && !std::ranges::any_of(edits, [&](const ProposedEdit& one) { return tryEdits({one}); }))
            break;
    }
    std::ranges::stable_sort(renewed.changes, {}, &RenewedFile::Change::line);
    if (!renewed.changes.empty()) renewed.text = mark + version.text;
    return renewed;
}

}  // namespace holdcheck::tester
