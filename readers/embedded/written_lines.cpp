#include "readers/embedded/written_lines.h"

#include <algorithm>

#include "base/text.h"
#include "readers/embedded/interpolation.h"
#include "readers/embedded/policy_words.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {
namespace {

/// Cuts the text of a run into lines.
class LineCutter {
public:
    explicit LineCutter(const std::vector<const Snippet*>& run) : run_(run) {
        starts_.reserve(run.size());
        for (const Snippet* snippet : run) {
            starts_.push_back(all_.text().size());
            all_.append(snippet->text);
        }
    }

    std::vector<WrittenLine> cut() {
        std::vector<WrittenLine> lines;
        for (std::size_t begin = 0, end = 0; begin < all_.text().size(); begin = end + 1) {
            end = endOf(begin);
            const std::string_view first = withoutLeadingHole(lineAt(begin));
            if (first.empty() || first.starts_with('#')) continue;
            end = endOfStatement(first, end);
            const base::Span span = base::Span::of(spanIn(all_.text(), first).begin, end);
            lines.push_back(describe({all_.slice(span).trimmed(), std::string(assignedName(first))}, span));
        }
        return lines;
    }

private:
    std::size_t endOf(std::size_t begin) const { return std::min(all_.text().find('\n', begin), all_.text().size()); }

    std::string_view lineAt(std::size_t begin) const {
        begin = std::min(begin, all_.text().size());
        return base::trim(std::string_view(all_.text()).substr(begin, endOf(begin) - begin));
    }

    /// Unknown text before a policy has ended its own line, or the program could not work.
    static std::string_view withoutLeadingHole(std::string_view line) {
        if (!line.starts_with(holeFor(""))) return line;
        const std::string_view head = line.substr(0, line.find('='));
        const std::string lower = base::lower(head);
        const std::size_t at =
            std::min({lower.rfind("system_periodic_"), lower.rfind("periodic_"), lower.rfind("on_exit_")});
        return at != std::string::npos && at > holeFor("").size() && !assignedName(line.substr(at)).empty()
                   ? line.substr(at)
                   : line;
    }

    std::size_t endOfStatement(std::string_view first, std::size_t end) const {
        const Statement statement = classifyLine(first, Language::Submit);
        const bool isBlock = statement.kind == Statement::Kind::Block;
        const bool isList = statement.kind == Statement::Kind::Queue && first.ends_with('(');
        const std::string closing = isList ? ")" : "@" + std::string(partOf(first, statement.value));
        for (std::string_view last = first; end < all_.text().size(); end = endOf(end + 1)) {
            const std::string_view next = lineAt(end + 1);
            // A line that has lost its backslash stays with the rest of its value, for the reader to report.
            const bool isBroken =
                !next.empty() && assignedName(next).empty() &&
                (last.ends_with("&&") || last.ends_with("||") || next.starts_with("&&") || next.starts_with("||"));
            if (isBlock || isList ? last.starts_with(closing) : !last.ends_with('\\') && !isBroken) break;
            if (!next.starts_with('#')) last = next;
        }
        return end;
    }

    WrittenLine describe(WrittenLine line, base::Span span) const {
        auto index =
            static_cast<std::size_t>(std::ranges::upper_bound(starts_, std::size_t{span.begin}) - starts_.begin()) - 1;
        const Snippet& first = *run_[index];
        line.isKeyed = first.join == Snippet::Join::Keyed;
        for (; index < run_.size() && starts_[index] <= span.end; ++index) {
            const Snippet& snippet = *run_[index];
            const bool isOptional = snippet.branches != first.branches && !base::trim(snippet.text.text()).empty();
            line.isGuessed = line.isGuessed || snippet.join == Snippet::Join::Guessed || isOptional;
        }
        return line;
    }

    const std::vector<const Snippet*>& run_;
    base::MappedText all_;
    std::vector<std::size_t> starts_;
};

void fillLeftoverFields(WrittenLine& line, const ReadOptions& options) {
    base::MappedText filled;
    std::uint32_t done = 0;
    while (const auto tag = findTemplateTag(line.text.text(), done)) {
        filled.append(line.text, {done, tag->span.begin});
        if (tag->isValue)
            filled.append(fieldAt(line.text.locate(tag->span), partOf(line.text.text(), tag->span), options));
        line.isGuessed = line.isGuessed || !tag->isValue;
        done = tag->span.end;
    }
    filled.append(line.text, base::Span::of(done, line.text.text().size()));
    line.text = {};
    const auto fill = [&](std::string_view name, const base::Location& place) {
        return passageOf(fieldAt(place, name, options));
    };
    for (const Snippet& snippet : interpolate(filled, {.dollars = true, .percents = true}, fill))
        line.text.append(snippet.text);
}

}  // namespace

std::string_view WrittenLine::value() const {
    return base::trim(std::string_view(text.text()).substr(text.text().find('=') + 1));
}

base::Location WrittenLine::place() const {
    const base::Location written = text.locate(base::Span::of(0, name.size()));
    return written ? written : text.locateAll();
}

std::vector<WrittenLine> writtenLines(const std::vector<const Snippet*>& run, const ReadOptions& options) {
    std::vector<WrittenLine> lines = LineCutter(run).cut();
    for (WrittenLine& line : lines) fillLeftoverFields(line, options);
    return lines;
}

}  // namespace holdcheck::readers
