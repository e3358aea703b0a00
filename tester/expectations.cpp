#include "tester/expectations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluator/interpreter.h"
#include "simulator/conditions.h"
#include "simulator/report/summary.h"
#include "tester/files/expectations.h"
#include "tester/files/rewriting.h"

namespace holdcheck::tester {
namespace {

using base::formatClock;
using base::Seconds;
using policy::Role;
using simulator::Ending;
using simulator::Event;
using simulator::Run;
using MaybeMismatch = std::optional<Mismatch>;

constexpr const char* kSayHowFar = "to check only the time before that, add `until`";

std::vector<Role> rolesBehind(TestedEvent event) {
    switch (event) {
    case TestedEvent::Held: return {Role::Hold};
    case TestedEvent::Released: return {Role::Release};
    case TestedEvent::Removed: return {Role::Remove};
    case TestedEvent::Evicted: return {Role::Vacate};
    default: return {};
    }
}

std::string timesText(double count) { return count == 1 ? "once" : fmt::format("{} times", count); }

std::string howOften(std::string_view event, double low, double high) {
    if (high == 0) return fmt::format("never {}", event);
    if (low == high) return fmt::format("{} {}", event, timesText(low));
    if (high == Interval::kOpen) return low == 1 ? std::string(event) : fmt::format("{} at least {} times", event, low);
    return low == 0 ? fmt::format("{} at most {}", event, timesText(high))
                    : fmt::format("{} {} to {} times", event, low, high);
}

/// The last time at which the rules could have brought about an event of this kind.
Seconds lastChanceOf(TestedEvent event, const Run& run) {
    const bool isLeftAlone = run.ending == Ending::Stranded || run.ending == Ending::NeverStarts;
    if (event != TestedEvent::Released && event != TestedEvent::Removed && !run.events.empty() &&
        run.status != htcondor::JobStatus::Running)
        return std::max<Seconds>(run.events.back().time - 1, 0);
    return isLeftAlone ? run.last->time : std::max<Seconds>(run.endTime - 1, 0);
}

/// A range keeps its width, and an open end stays open.
Renewal movedTo(const Interval& wanted, double actual, bool isTime) {
    Renewal renewal{.place = wanted.written.place, .low = actual, .high = actual, .isTime = isTime};
    const double width = wanted.high - wanted.low;
    if (wanted.low == -Interval::kOpen || wanted.written.text.starts_with("..")) {
        renewal.low = -Interval::kOpen;
    } else if (wanted.high == Interval::kOpen) {
        renewal.high = Interval::kOpen;
    } else if (width > 0) {
        const double step = isTime && width >= base::kMinute ? base::kMinute : width;
        renewal.low = std::floor(actual / step) * step;
        renewal.high = renewal.low + width;
    }
    return renewal;
}

class ExpectationJudge {
public:
    ExpectationJudge(const TestCase& test, const Run& run, const RunFacts& facts, const RunUntil& runUntil)
        : test_(test), run_(run), facts_(facts), runUntil_(runUntil) {}

    MaybeMismatch operator()(const EventExpectation& expected) const {
        const Event::Kind kind = eventKindOf(expected.event);
        const std::string_view name = kTestedEventNames.at(static_cast<std::size_t>(expected.event));
        std::size_t seen = 0;
        for (const Event& event : run_.events) {
            if (event.kind != kind) continue;
            if (seen < expected.patterns.size()) {
                const std::string subject =
                    expected.patterns.size() > 1 ? fmt::format("{} (number {})", name, seen + 1) : std::string(name);
                if (MaybeMismatch mismatch = compare(expected.patterns[seen], event, subject)) {
                    if (mismatch->time) mismatch->roles = rolesBehind(expected.event);
                    return mismatch;
                }
            }
            ++seen;
        }
        const auto count = static_cast<double>(seen);
        Mismatch mismatch{.expected = howOften(name, expected.times.low, expected.times.high),
                          .actual = howOften(name, count, count)};
        if (seen > 0)
            mismatch.actual += fmt::format(", {}at {}", seen > 1 ? "first " : "", formatClock(run_.first(kind)->time));
        if (count < expected.times.low) {
            mismatch.roles = rolesBehind(expected.event);
            mismatch.time = lastChanceOf(expected.event, run_);
            if (seen < expected.patterns.size())
                mismatch.time = std::min(*mismatch.time, dueTime(expected.patterns[seen]));
        }
        if (!expected.times.contains(count)) {
            mismatch.renewal = renewalOfCount(expected, seen);
            return mismatch;
        }
        const bool endsTheJob = kind == Event::Kind::Complete || kind == Event::Kind::Remove;
        if (expected.times.high == Interval::kOpen || (endsTheJob && seen > 0)) return std::nullopt;
        return doubtAbout(mismatch.expected, seen > 0);
    }

    MaybeMismatch operator()(const VerdictExpectation& expected) const {
        const std::vector<std::string_view> kinds = kindsFound(expected.verdict);
        const auto describe = [&](bool found, std::string_view kind) {
            return fmt::format("{}: {}", expected.verdict, !found ? "never" : kind.empty() ? "true" : kind);
        };
        const std::string wanted = describe(expected.found, expected.kind ? expected.kind->text : "");
        const bool matches = expected.kind ? std::ranges::count(kinds, expected.kind->text) > 0 : !kinds.empty();
        if (matches != expected.found) {
            const std::string kind(kinds.empty() ? "" : kinds.front());
            Mismatch mismatch{.expected = wanted, .actual = describe(!kinds.empty(), kind)};
            if (!kinds.empty() || !doubtAbout(wanted, false))
                mismatch.renewal = {.place = expected.place,
                                    .text = kinds.empty()  ? "never"
                                            : kind.empty() ? "true"
                                                           : kind};
            return mismatch;
        }
        return expected.found ? std::nullopt : doubtAbout(wanted, false);
    }

    MaybeMismatch operator()(const StateExpectation& expected) const {
        const std::optional<Run> shorter = expected.time ? std::optional(runUntil_(*expected.time)) : std::nullopt;
        const Run& run = shorter ? *shorter : run_;
        const std::string subject =
            expected.expression ? fmt::format("`{}` is ", expected.expression->text.text()) : "";
        const std::string when = expected.time ? " at " + formatClock(*expected.time) : " at the end";
        const auto* exact = std::get_if<evaluator::Value>(&expected.value);
        Mismatch mismatch{
            .place = expected.wanted.place,
            .expected = subject + (expected.expression && exact ? print(*exact) : expected.wanted.text) + when};
        if (run.ending == Ending::Unknown || run.ending == Ending::Loop) {
            mismatch.actual = run.ending == Ending::Loop ? "the job loops, so there is no end" : unknownFrom(run);
            return mismatch;
        }
        mismatch.time = expected.time.value_or(run.last->time);
        if (!expected.expression) {
            mismatch.actual = nameOf(run.status);
            mismatch.renewal = {.place = mismatch.place, .text = mismatch.actual};
            if (expected.wanted.text != "running") mismatch.roles = {Role::Hold, Role::Release, Role::Remove};
            return mismatch.actual == expected.wanted.text ? std::nullopt : MaybeMismatch(mismatch);
        }
        const simulator::Moment moment = momentAt(run, *mismatch.time);
        const evaluator::Value value = evaluator::evaluate(expected.expression, moment.ad, moment.context);
        if (isWanted(value, expected)) return std::nullopt;
        mismatch.actual = subject + print(value);
        mismatch.expression = expected.expression;
        const bool isAmount = value.isNumber() && value.type() != evaluator::Type::Boolean;
        if (isAmount && exact == nullptr) {
            mismatch.renewal = movedTo(std::get<Interval>(expected.value), value.number(), false);
        } else if (value.type() <= evaluator::Type::String) {
            mismatch.renewal = {.place = mismatch.place,
                                .text = value.isString() ? yaml::quoted(value.string())
                                        : isAmount       ? fmt::format("{}", value.number())
                                                         : print(value)};
        }
        return mismatch;
    }

    MaybeMismatch operator()(const FactExpectation& expected) const {
        const std::string& wanted = expected.wanted.text;
        const std::string actual = expected.count               ? std::to_string(facts_.tries)
                                   : expected.fact != "refused" ? facts_.nodeResult
                                   : facts_.refusal             ? facts_.refusal->rule
                                                                : "never";
        const bool isMet = expected.count ? expected.count->contains(facts_.tries)
                                          : base::sameName(wanted, actual) ||
                                                (expected.fact == "refused" && wanted == "true" && facts_.refusal);
        const std::string subject = expected.fact + ": ";
        if (isMet)
            return expected.count && expected.count->high != Interval::kOpen ? doubtAbout(subject + wanted, false)
                                                                             : std::nullopt;
        Mismatch mismatch{expected.wanted.place, subject + wanted,
                          actual.empty() ? "the job is no node of a DAG" : subject + actual};
        if (!actual.empty()) mismatch.renewal = {.place = mismatch.place, .text = actual};
        return mismatch;
    }

private:
    static std::string unknownFrom(const Run& run) {
        return fmt::format("unknown, because the trace ends at {}", formatClock(run.endTime));
    }

    std::optional<Renewal> renewalOfCount(const EventExpectation& expected, std::size_t seen) const {
        using Form = EventExpectation::Form;
        Renewal renewal{.place = expected.place, .isWholeValue = expected.form != Form::Word};
        const bool isCounted = !expected.times.written.text.empty();
        if ((seen == 0 || expected.form != Form::Word) && doubtAbout("", seen > 0)) return std::nullopt;
        if (seen > 0 && isCounted) return movedTo(expected.times, static_cast<double>(seen), false);
        renewal.text = seen == 0 ? "never" : expected.form == Form::Word ? "true" : listOfEvents(expected, seen);
        return renewal;
    }

    /// As many items as there are events. Each has what the last item of the old list checks, to be renewed in turn.
    static std::string listOfEvents(const EventExpectation& expected, std::size_t count) {
        constexpr std::size_t kLongestList = 8;
        if (count > kLongestList) return fmt::format("{{times: {}}}", count);
        std::string list;
        for (std::size_t at = 0; at < count; ++at) {
            const EventPattern& pattern = expected.patterns[std::min(at, expected.patterns.size() - 1)];
            std::string details = pattern.reason ? "reason: " + yaml::quoted(pattern.reason->text) : "";
            for (const EventDetail& detail : kEventDetails) {
                if (const std::optional<Interval>& wanted = pattern.*detail.member)
                    details += fmt::format("{}{}: {}", details.empty() ? "" : ", ", detail.key, wanted->written.text);
            }
            list += fmt::format("{}{{{}}}", list.empty() ? "" : ", ", details);
        }
        return "[" + list + "]";
    }

    static bool isWanted(const evaluator::Value& value, const StateExpectation& expected) {
        const auto isAmount = [](const evaluator::Value& v) {
            return v.isNumber() && v.type() != evaluator::Type::Boolean;
        };
        if (const auto* range = std::get_if<Interval>(&expected.value))
            return isAmount(value) && range->contains(value.number());
        const auto& wanted = std::get<evaluator::Value>(expected.value);
        if (value.type() != wanted.type())
            return isAmount(value) && isAmount(wanted) && value.number() == wanted.number();
        return print(value) == print(wanted);
    }

    /// When the event should have come at the latest, as far as the pattern says.
    Seconds dueTime(const EventPattern& pattern) const {
        if (pattern.at && pattern.at->high != Interval::kOpen) return static_cast<Seconds>(pattern.at->high);
        const Event* start = run_.first(Event::Kind::Execute);
        if (start == nullptr || !pattern.runTime || pattern.runTime->high == Interval::kOpen) return simulator::kNever;
        return start->time + static_cast<Seconds>(pattern.runTime->high);
    }

    std::optional<Seconds> heldFor(const Event& event) const {
        const Event* before = &event == run_.events.data() ? nullptr : &event - 1;
        if (before != nullptr && before->kind == Event::Kind::Hold) return event.time - before->time;
        const bool wasSubmittedOnHold =
            before == nullptr &&
            (event.kind == Event::Kind::Release || (event.moment && event.moment->status == htcondor::JobStatus::Held));
        return wasSubmittedOnHold ? std::optional(event.time) : std::nullopt;
    }

    MaybeMismatch compare(const EventPattern& pattern, const Event& event, const std::string& subject) const {
        struct Detail {
            const std::optional<Interval>& wanted;
            std::optional<Seconds> actual;
            std::string_view phrase;
            bool isTime;
        };
        for (const Detail& detail :
             {Detail{pattern.code, event.reason.code, "with code", false},
              Detail{pattern.subcode, event.reason.subcode, "with subcode", false},
              Detail{pattern.exitCode, event.exitCode, "with exit code", false},
              Detail{pattern.at, event.time, "at", true}, Detail{pattern.runTime, event.runTime, "at run time", true},
              Detail{pattern.heldFor, heldFor(event), "after a hold of", true}}) {
            const auto actual = static_cast<double>(detail.actual.value_or(0));
            if (!detail.wanted || (detail.actual && detail.wanted->contains(actual))) continue;
            const std::string text = !detail.actual  ? "(none)"
                                     : detail.isTime ? base::formatDuration(*detail.actual)
                                                     : std::to_string(*detail.actual);
            Mismatch mismatch{detail.wanted->written.place,
                              fmt::format("{} {} {}", subject, detail.phrase, detail.wanted->written.text),
                              fmt::format("{} {} {}", subject, detail.phrase, text)};
            if (detail.actual) mismatch.renewal = movedTo(*detail.wanted, actual, detail.isTime);
            if (detail.isTime && detail.actual && actual > detail.wanted->high)
                mismatch.time = event.time - static_cast<Seconds>(actual - detail.wanted->high);
            return mismatch;
        }
        if (!pattern.reason || event.reason.text.find(pattern.reason->text) != std::string::npos) return std::nullopt;
        return Mismatch{.place = pattern.reason->place,
                        .expected = fmt::format("{} with `{}` in the reason", subject, pattern.reason->text),
                        .actual = fmt::format("{} with the reason `{}`", subject, event.reason.text),
                        .renewal = Renewal{.place = pattern.reason->place, .text = yaml::quoted(event.reason.text)}};
    }

    /// An empty name for a verdict that has no kinds.
    std::vector<std::string_view> kindsFound(const std::string& verdict) const {
        std::vector<std::string_view> kinds;
        if (verdict == "hazard") {
            for (const simulator::Hazard& hazard : run_.hazards) kinds.push_back(nameOf(hazard.kind));
        } else if (verdict == "premature") {
            for (const Event& event : run_.events) {
                if (event.premature) kinds.push_back(nameOf(event.premature->kind));
            }
        } else if (std::ranges::count(simulator::verdictsOf(run_), verdict) > 0) {
            kinds.emplace_back();
        }
        return kinds;
    }

    /// Why the run does not show that there is no more of something, if it does not.
    MaybeMismatch doubtAbout(const std::string& expected, bool mayRecur) const {
        if (run_.ending == Ending::Unknown)
            return Mismatch{.expected = expected, .actual = unknownFrom(run_), .help = kSayHowFar};
        if (run_.ending == Ending::Loop && (mayRecur || !run_.loopIsProved))
            return Mismatch{
                .expected = expected,
                .actual = fmt::format("unknown, because the job is still looping at {}", formatClock(run_.endTime)),
                .help = "to check only the time up to some point, add `until`"};
        if (run_.first(Event::Kind::Execute) == nullptr && !expectsNoStart())
            return Mismatch{.expected = expected,
                            .actual = "untested, because the job never ran",
                            .help = "if that is what the test is about, also expect `started: never`"};
        return std::nullopt;
    }

    bool expectsNoStart() const {
        return std::ranges::any_of(test_.expectations, [](const auto& expectation) {
            const auto* expected = std::get_if<EventExpectation>(&expectation->of);
            return expected != nullptr && expected->event == TestedEvent::Started && expected->times.high == 0;
        });
    }

    const TestCase& test_;
    const Run& run_;
    const RunFacts& facts_;
    const RunUntil& runUntil_;
};

}  // namespace

std::vector<Mismatch> mismatchesOf(const TestCase& test, const Run& run, const RunFacts& facts,
                                   const RunUntil& runUntil) {
    std::vector<Mismatch> mismatches;
    const ExpectationJudge judge(test, run, facts, runUntil);
    const auto isOfRefusal = [](const auto& expectation) {
        const auto* fact = std::get_if<FactExpectation>(&expectation->of);
        return fact != nullptr && fact->fact == "refused";
    };
    if (facts.refusal && std::ranges::none_of(test.expectations, isOfRefusal)) {
        mismatches.push_back({.place = test.place,
                              .expected = "a job in the queue",
                              .actual = facts.refusal->detail.message,
                              .help = "if that is what the test is about, expect `refused: true`"});
    }
    for (const auto& expectation : test.expectations) {
        if (facts.refusal && !isOfRefusal(expectation)) continue;
        MaybeMismatch mismatch = std::visit(judge, expectation->of);
        if (!mismatch) continue;
        // One cause that leaves many expectations in doubt is said once.
        if (!mismatch->help.empty() && std::ranges::count(mismatches, mismatch->help, &Mismatch::help) > 0) continue;
        mismatch->of = expectation.get();
        if (!mismatch->place) mismatch->place = expectation->place;
        mismatches.push_back(std::move(*mismatch));
    }
    for (const base::Assumption& assumption : run.assumptions.blocking(test.accepted)) {
        mismatches.push_back(
            {.place = test.place,
             .expected = "a result that rests on no guess",
             .actual = assumption.detail.message,
             .help = fmt::format("supply what is missing, or add `assume: \"{}\"`", assumption.name())});
    }
    return mismatches;
}

Event::Kind eventKindOf(TestedEvent event) {
    using enum Event::Kind;
    constexpr std::array kKinds{Execute, Hold, Release, Remove, Requeue, Vacate, Complete};
    static_assert(kKinds.size() == kTestedEventNames.size());
    return kKinds.at(static_cast<std::size_t>(event));
}

simulator::Moment momentAt(const Run& runUntilThen, Seconds time) {
    simulator::Moment moment = *runUntilThen.last;
    moment.context.now += time - moment.time;
    moment.time = time;
    return moment;
}

}  // namespace holdcheck::tester
