#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/explain/groups.h"
#include "cli/explain/render.h"
#include "cli/render/assumptions.h"
#include "cli/render/diagnostic_text.h"
#include "htcondor/hold_codes.h"
#include "simulator/report/labels.h"

namespace holdcheck::cli {
namespace {

using explainer::JobExplanation;

std::string answerLine(std::string_view question, std::string_view answer, const Style& style, Ink ink = Ink::Bold) {
    constexpr std::size_t kAnswerColumn = 9;
    constexpr std::size_t kLongestAnswer = 2000;
    return style(ink, question) + std::string(kAnswerColumn - question.size(), ' ') +
           wrapped(printable(shortened(answer, kLongestAnswer)), kAnswerColumn) + "\n";
}

std::string holdCodeAnswer(const explainer::Stop& stop) {
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(*stop.code);
    const std::string number =
        stop.subcode == 0 ? std::to_string(*stop.code) : fmt::format("{}, subcode {}", *stop.code, stop.subcode);
    if (info == nullptr) return number + ", which HTCondor does not define";
    const bool explainsSubcode = stop.subcode != 0 && !info->subcode.empty() && stop.policy.empty();
    return fmt::format("{} ({}): {}{}", number, info->name, info->meaningAndRemark(),
                       explainsSubcode ? fmt::format(". Subcode: {}", info->subcode) : "");
}

std::string renderStopAnswers(const explainer::Stop& stop, const Style& style) {
    std::string text;
    if (!stop.reason.empty()) text += answerLine("reason", stop.reason, style);
    if (stop.code && stop.isCodeKnown) text += answerLine("code", holdCodeAnswer(stop), style);
    text += answerLine("cause", stop.cause, style);
    if (stop.prematurity) {
        const bool isCertain = stop.prematurity->kind == simulator::Prematurity::Kind::NotANumber;
        return text + answerLine("verdict",
                                 (isCertain ? "premature: " : "looks premature: ") + stop.prematurity->explanation,
                                 style, Ink::Red);
    }
    if (!stop.premature)
        return text + answerLine("verdict", "the ad does not tell whether this was premature", style, Ink::Yellow);
    return stop.reproduced ? text + answerLine("verdict", "nothing in the ad looks premature", style, Ink::Green)
                           : text;
}

std::string renderJobAnswers(const JobExplanation& explanation, const Style& style) {
    if (!explanation.status) return {};
    std::string status(nameOf(*explanation.status));
    if (explanation.stop && explanation.stop->date) {
        const std::int64_t date = *explanation.stop->date;
        status += " since " + explainer::dateText(date);
        if (explanation.now > date) status += ", for " + base::formatDuration(*explanation.now - date);
    }
    std::string text = "\n" + answerLine("status", status, style);
    if (explanation.stop) text += renderStopAnswers(*explanation.stop, style);
    if (explanation.outlook) text += answerLine("next", explanation.outlook->summary, style);
    const bool isReleased = explanation.outlook && explanation.outlook->action == simulator::Event::Kind::Release;
    if (explanation.afterRelease && !isReleased)
        text += answerLine("release", explanation.afterRelease->summary, style);
    return text;
}

std::string renderFigures(const std::vector<explainer::Figure>& figures, const Style& style) {
    constexpr std::size_t kIndent = 4;
    std::string text = figures.empty() ? "" : "\n" + style(Ink::Bold, "What its figures mean") + "\n";
    for (const explainer::Figure& figure : figures) {
        const std::string value = figure.unit == "cores" && figure.value.type() == evaluator::Type::Real
                                      ? fmt::format("{:.2f}", figure.value.real())
                                      : simulator::briefly(figure.value);
        const std::string unit = figure.unit.empty()                      ? ""
                                 : value == "1" && figure.unit == "cores" ? " core"
                                                                          : " " + figure.unit;
        text += figure.isLeftOut ? fmt::format("  {} is not in this partial ad\n", printable(figure.name))
                                 : fmt::format("  {} = {}\n", printable(figure.name), style(Ink::Bold, value + unit));
        std::string meaning = printable(figure.meaning);
        if (!meaning.empty()) meaning.front() = base::upper(meaning.front());
        if (!meaning.empty()) text += std::string(kIndent, ' ') + wrapped(meaning, kIndent) + "\n";
    }
    return text;
}

std::string renderJobExplanation(const JobExplanation& explanation, const Style& style) {
    const std::string title = fmt::format(
        "{} on HTCondor {}{}", explanation.job.empty() ? "A job" : "Job " + explanation.job, explanation.release.text(),
        explanation.now ? ", as of " + explainer::dateText(*explanation.now) : "");
    constexpr std::size_t kLongestSentence = 600;
    const std::string answer = wrapped(printable(shortened(explanation.answer, kLongestSentence)), 0);
    std::string text;
    for (const std::string_view line : base::splitWords(answer, "\n")) text += style(Ink::Bold, line) + "\n";
    text += style(Ink::Dim, title) + "\n" + renderJobAnswers(explanation, style);
    for (std::size_t at = 0; at < explanation.findings.size(); ++at) {
        base::Diagnostic finding = explanation.findings[at];
        const bool isOfStop = explanation.stop && at == 0;
        for (const std::string& note : isOfStop ? explanation.stop->reconstructed : std::vector<std::string>())
            finding.note("reconstructed: " + note);
        text += "\n" + renderDiagnostic(finding, style);
    }
    text += renderFigures(explanation.figures, style) + (explanation.notes.empty() ? "" : "\n");
    return text + renderNotes(explanation.notes, style);
}

}  // namespace

std::vector<std::string> notesOnInput(const commands::ExplainResult& result) {
    constexpr std::size_t kMostLinesQuoted = 6;
    constexpr std::size_t kLongestQuote = 64;
    std::vector<std::string> notes = result.notes;
    for (std::size_t at = 0; at < std::min(result.passedOver.size(), kMostLinesQuoted); ++at) {
        const base::Location& line = result.passedOver[at].place;
        notes.push_back(
            fmt::format("passed over line {}: {}", line.line(), shortened(base::trim(line.text()), kLongestQuote)));
    }
    if (result.passedOver.size() > kMostLinesQuoted)
        notes.push_back(
            "passed over " +
            base::counted(static_cast<long long>(result.passedOver.size() - kMostLinesQuoted), "more line"));
    return notes;
}

std::string renderExplainResult(const commands::ExplainResult& result, bool listsAllGroups, const Style& style) {
    std::string text;
    if (result.jobs.size() < result.count) {
        text = renderCauseGroups(result, listsAllGroups, style);
    } else {
        for (const JobExplanation& job : result.jobs)
            text.append(text.empty() ? "" : "\n").append(renderJobExplanation(job, style));
    }
    const std::string notes = renderNotes(notesOnInput(result), style);
    return text + (notes.empty() ? "" : "\n") + notes + renderAssumptions(result.assumed, style);
}

}  // namespace holdcheck::cli
