#include "cli/render/run_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/printer.h"

namespace holdcheck::cli {

Ink inkOf(simulator::Tone tone) {
    constexpr std::array kInks{Ink::Plain, Ink::Green, Ink::Yellow, Ink::Red};
    return kInks.at(static_cast<std::size_t>(tone));
}

std::string renderTimeline(const simulator::Run& run, const Style& style, std::string_view indent) {
    constexpr std::size_t kStateWidth = 9;
    constexpr std::size_t kLongestReason = 2000;
    const std::vector<simulator::TimelineRow> rows = timelineOf(run);
    std::size_t timeWidth = 0;
    for (const simulator::TimelineRow& row : rows)
        timeWidth = std::max(timeWidth, base::formatClock(row.time.value_or(0)).size());
    const std::size_t margin = indent.size() + timeWidth + kStateWidth + 4;
    std::string text;
    for (const simulator::TimelineRow& row : rows) {
        text += fmt::format("{}{:>{}}  {}", indent, row.time ? base::formatClock(*row.time) : "", timeWidth,
                            style(inkOf(row.tone), row.state));
        if (!row.detail.empty())
            text += std::string(kStateWidth + 2 - row.state.size(), ' ') + wrapped(printable(row.fullDetail()), margin);
        if (!row.reason.empty()) {
            const std::string_view label = "reason: ";
            text += fmt::format("\n{:{}}{}{}", "", margin, style(Ink::Dim, label),
                                wrapped(printable(shortened(row.reason, kLongestReason)), margin + label.size()));
        }
        text += "\n";
    }
    return text;
}

std::string renderVerdict(const simulator::Run& run, const Style& style) {
    const std::string_view label = "verdict: ";
    return style(inkOf(toneOf(run)), label) + wrapped(printable(verdictSentence(run)), label.size()) + "\n";
}

std::string renderAd(const evaluator::Ad& ad, const htcondor::Release& release) {
    std::vector<std::string> lines;
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& attribute = ad.at(slot);
        if (!attribute.present) continue;
        lines.push_back(ad.name(slot) + " = " +
                        (attribute.expression ? print(attribute.expression->root, release) : print(attribute.value)));
    }
    std::ranges::sort(lines,
                      [](const std::string& a, const std::string& b) { return base::compareIgnoringCase(a, b) < 0; });
    std::string text;
    for (const std::string& line : lines) text += printable(line) + "\n";
    return text;
}

}  // namespace holdcheck::cli
