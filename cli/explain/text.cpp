#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/explain/render.h"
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
    return fmt::format("{} ({}): {}{}", number, info->name, info->meaning,
                       explainsSubcode ? fmt::format(". Subcode: {}", info->subcode) : "");
}

std::string renderStopAnswers(const explainer::Stop& stop, const Style& style) {
    std::string text;
    if (!stop.reason.empty()) text += answerLine("reason", stop.reason, style);
    if (stop.code) text += answerLine("code", holdCodeAnswer(stop), style);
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
    return explanation.outlook ? text + answerLine("next", explanation.outlook->summary, style) : text;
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
        text += fmt::format("  {} = {}\n", printable(figure.name), style(Ink::Bold, value + unit));
        std::string meaning = printable(figure.meaning);
        if (!meaning.empty()) meaning.front() = base::upper(meaning.front());
        if (!meaning.empty()) text += std::string(kIndent, ' ') + wrapped(meaning, kIndent) + "\n";
    }
    return text;
}

}  // namespace

std::string renderJobExplanation(const JobExplanation& explanation, const Style& style) {
    const std::string title = fmt::format(
        "{} on HTCondor {}{}", explanation.job.empty() ? "A job" : "Job " + explanation.job, explanation.release.text(),
        explanation.now ? ", as of " + explainer::dateText(*explanation.now) : "");
    std::string text = style(Ink::Bold, title) + "\n" + renderJobAnswers(explanation, style);
    for (base::Diagnostic finding : explanation.findings) {
        const bool isOfStop = explanation.stop && finding.message == explanation.findings.front().message;
        for (const std::string& note : isOfStop ? explanation.stop->reconstructed : std::vector<std::string>())
            finding.note("reconstructed: " + note);
        text += "\n" + renderDiagnostic(finding, style);
    }
    text += renderFigures(explanation.figures, style) + (explanation.notes.empty() ? "" : "\n");
    return text + renderNotes(explanation.notes, style);
}

}  // namespace holdcheck::cli
