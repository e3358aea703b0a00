#include <fmt/core.h>

#include <algorithm>

#include "cli/diff/render.h"
#include "cli/render/assumptions.h"

namespace holdcheck::cli {
namespace {

using prover::Difference;

/// More backticks than `text` has in a row, so that it cannot end its own quotation.
std::string fenceAround(std::string_view text, std::size_t least) {
    std::size_t run = 0;
    for (const char c : text) {
        run = c == '`' ? run + 1 : 0;
        least = std::max(least, run + 1);
    }
    return std::string(least, '`');
}

/// Users' text goes only into code, where no link, mention or tag is live.
std::string inlineCode(std::string_view raw) {
    const std::string text = printable(shortened(raw, 120));
    const std::string fence = fenceAround(text, 1);
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

std::string codeCell(std::string_view raw) {
    std::string cell;
    for (const char c : inlineCode(raw)) cell += c == '|' ? "\\|" : std::string(1, c);
    return cell;
}

std::string codeBlock(const std::string& text) {
    return fmt::format("\n{0}text\n{1}\n{0}\n", fenceAround(text, 3),
                       text.substr(0, text.find_last_not_of('\n') + 1).substr(text.find_first_not_of('\n')));
}

std::string_view changeIn(const Difference& difference) {
    if (difference.kind == Difference::Kind::Wording) return "wording only";
    return difference.direction() == prover::Direction::Neither ? "changed" : nameOf(difference.direction());
}

}  // namespace

std::string renderDiffMarkdown(const commands::DiffRequest& request, const commands::DiffResult& result) {
    // GitHub takes 65,536 characters in a comment.
    constexpr std::size_t kRoomForDetails = 45'000;
    std::string text = fmt::format("### {}: {}\n\n", inlineCode(result.compared[1].path), nameOf(result.verdict));
    std::string headline = diffHeadline(result);
    headline.front() = base::upper(headline.front());
    text += headline + ".\n";

    std::vector<Difference> all = result.comparison.differences;
    all.insert(all.end(), result.comparison.wordings.begin(), result.comparison.wordings.end());
    if (!all.empty()) {
        text += fmt::format("\n| | Policy | Change | {} | {} |{}\n|---|---|---|---|---|{}\n", sideName(result, 0),
                            sideName(result, 1), result.history ? " Real jobs |" : "", result.history ? "---:|" : "");
    }
    std::string details;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Difference& each = all[i];
        text += fmt::format("| {} | {} | {} | {} | {} |", i + 1, codeCell(each.policy), changeIn(each),
                            codeCell(treatmentPhrase(each, 0)), codeCell(treatmentPhrase(each, 1)));
        if (result.history)
            text += fmt::format(" {} |",
                                each.realJobs ? base::withThousands(static_cast<std::int64_t>(*each.realJobs)) : "");
        text += '\n';
        if (details.size() > kRoomForDetails) continue;
        details +=
            fmt::format("\n<details{}><summary>Example for row {}</summary>\n{}\n</details>\n", i == 0 ? " open" : "",
                        i + 1, codeBlock(renderDifferenceBody(request, result, each, {})));
    }
    text += details;
    if (details.size() > kRoomForDetails)
        text += "\nThere is no room for more examples; the text format has them all.\n";
    for (const std::string& note : diffNotes(result)) text += fmt::format("\nNote: {}.\n", note);
    std::string open;
    for (const std::string& each : result.comparison.undecided)
        open += fmt::format("undecided: {}\n", wrapped(printable(each), 11));
    open += renderAssumptions(result.assumed, {});
    return open.empty() ? text : text + codeBlock(open);
}

}  // namespace holdcheck::cli
