#include "readers/submit/queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <set>

#include "base/limits.h"
#include "readers/macros/constants.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {
namespace {

/// `[start:end:step]`, as in Python but for a step below 1.
struct QueueSlice {
    std::array<std::optional<long long>, 3> parts;

    bool keeps(long long index, long long size) const {
        const auto bound = [&](long long value) { return value < 0 ? std::max(0LL, size + value) : value; };
        const long long start = bound(parts[0].value_or(0));
        return index >= start && index < bound(parts[1].value_or(size)) && (index - start) % parts[2].value_or(1) == 0;
    }
};

class QueueReader {
public:
    QueueReader(const base::MappedText& arguments, const base::Location& place, LineReader& lines,
                MacroExpander& expander, NamedFiles& files)
        : text_(expander.expand(arguments).trimmed()),
          place_(place),
          lines_(lines),
          expander_(expander),
          files_(files),
          endsInMacro_(arguments.text().ends_with(')')) {}

    Queue read() {
        const std::string_view text = text_.text();
        const std::string_view keyword = findKeyword();
        readHead(text.substr(0, spanIn(text, keyword).begin), !keyword.empty());
        if (!keyword.empty()) {
            form_ = base::lower(keyword);
            rest_ = skipBlanks(text.substr(spanIn(text, keyword).end));
            readOptions();
            readRows();
            if (queue_.variables.empty()) queue_.variables.emplace_back("Item");
        }
        if (keyword.empty() || queue_.hasUnknownItems) {
            queue_.items.emplace_back();
            return queue_;
        }
        for (long long index = 0; index < std::ssize(rows_); ++index) {
            if (slice_.keeps(index, std::ssize(rows_)))
                queue_.items.push_back({index, rows_[static_cast<std::size_t>(index)]});
        }
        return std::move(queue_);
    }

private:
    void refuse(const std::string& message) {
        if (!hasHole(text_.text())) expander_.problems().reject(problem("invalid-statement", message, place_));
        queue_.hasUnknownItems = true;
    }

    /// `in`, `from` or `matching`; else the empty end of the text.
    std::string_view findKeyword() const {
        const std::string_view text = text_.text();
        for (const std::string_view token : base::splitWords(text, " \t")) {
            const std::string_view word = token.substr(0, token.find('('));
            const bool isKeyword =
                base::sameName(word, "in") || base::sameName(word, "from") || base::sameName(word, "matching");
            // The command line may be meant to set a macro that names the items.
            const bool mayBeLast = endsInMacro_ && expander_.problems().tolerant();
            if (isKeyword && (mayBeLast || spanIn(text, word).end < text.size())) return word;
        }
        return text.substr(text.size());
    }

    void readHead(std::string_view head, bool hasVariables) {
        std::vector<std::string_view> words = hasVariables ? base::splitWords(head) : std::vector<std::string_view>();
        for (; !words.empty() && isMacroName(words.back()) && !base::isDigit(words.back().front()); words.pop_back()) {
            queue_.variables.emplace_back(words.back());
            head = head.substr(0, spanIn(head, words.back()).begin);
        }
        std::ranges::reverse(queue_.variables);
        head = base::trim(head);
        if (head.empty()) return;
        const auto count = constantInteger(head, expander_.options().release);
        if (count && *count >= 0 && *count < INT_MAX) {
            queue_.count = *count;
        } else if (!hasHole(head) && !(expander_.problems().tolerant() && isPlaceholder(head)) &&
                   !comesFromUnreadEnvironment()) {
            refuse(fmt::format("`queue` needs a count from 0 up, not `{}`", head));
        }
    }

    /// Such a count is unknown rather than wrong, so one job stands in.
    bool comesFromUnreadEnvironment() const {
        return !expander_.options().useEnvironment &&
               std::ranges::any_of(text_.expansions(), [](const auto& expansion) {
                   return expansion.reference && expansion.reference.text().starts_with("$ENV(");
               });
    }

    void readOptions() {
        const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t(["));
        const std::string option = base::lower(word);
        const bool isFilter = form_ == "matching" && (option == "files" || option == "dirs" || option == "any");
        if (word.size() < rest_.size() && (isFilter || (form_ == "from" && option == "table"))) {
            option_ = option;
            rest_ = skipBlanks(rest_.substr(word.size()));
        }
        const std::size_t close = rest_.find_first_not_of("0123456789:+- ", 1);
        if (!rest_.starts_with('[') || close == std::string_view::npos || rest_[close] != ']') return;
        std::string_view parts = rest_.substr(1, close - 1);
        rest_ = skipBlanks(rest_.substr(close + 1));
        for (std::optional<long long>& part : slice_.parts) {
            const std::size_t colon = std::min(parts.find(':'), parts.size());
            part = base::toInteger(base::trim(parts.substr(0, colon)));
            parts.remove_prefix(std::min(colon + 1, parts.size()));
        }
        if (slice_.parts[2].value_or(1) < 1) refuse("the step of a `queue` slice must be 1 or more");
    }

    void readRows() {
        const auto part = [&](std::string_view text) { return text_.slice(spanIn(text_.text(), base::trim(text))); };
        if (rest_.empty() && expander_.problems().tolerant()) {
            queue_.hasUnknownItems = true;
            return;
        }
        if (rest_.starts_with('(')) {
            const bool isClosed = rest_.ends_with(')');
            const base::MappedText first = part(rest_.substr(1, rest_.size() - (isClosed ? 2 : 1)));
            if (!first.empty()) addRow(first);
            if (!isClosed) readListedRows();
        } else if (form_ != "from") {
            addRow(part(rest_));
        } else if (const auto source =
                       files_.read(std::string(rest_), part(rest_).locateAll(), NamedFiles::Need::Required)) {
            LineReader file(wholeFile(source), Language::Submit, expander_.problems());
            while (const auto row = file.nextVerbatim()) addRow(*row);
        } else {
            queue_.hasUnknownItems = true;
        }
        if (form_ == "matching") matchFiles();
    }

    void readListedRows() {
        while (const auto row = lines_.nextVerbatim()) {
            if (row->text().starts_with(')')) return;
            if (expander_.problems().tolerant() && findTemplateTag(row->text(), 0)) queue_.hasUnknownItems = true;
            if (!row->text().starts_with('#')) addRow(*row);
        }
        refuse("the list of this `queue` has no closing `)` at the start of a line");
    }

    void addRow(const base::MappedText& row) {
        base::Location written = row.locateAll();
        if (!written || written.text() != row.text()) written = wholeFile(base::makeSource("queue item", row.text()));
        if (form_ == "from") {
            rows_.push_back(std::move(written));
        } else {
            for (const std::string_view word : base::splitWords(written.text()))
                rows_.push_back({written.source, spanIn(written.source->text(), word)});
        }
        base::kQueueItems.check(rows_.size(), place_);
    }

    void matchFiles() {
        std::set<std::string> seen;
        for (const base::Location& pattern : std::exchange(rows_, {})) {
            for (const std::string& name : files_.match(std::string(pattern.text()), place_)) {
                if (option_ == (name.ends_with('/') ? "files" : "dirs") || !seen.insert(name).second) continue;
                rows_.push_back(wholeFile(base::makeSource("queue item", name)));
            }
        }
        if (rows_.empty() && !expander_.problems().tolerant())
            expander_.problems().add(skippedInput("no file here matches, so this line makes no job", place_));
    }

    base::MappedText text_;
    base::Location place_;
    LineReader& lines_;
    MacroExpander& expander_;
    NamedFiles& files_;
    bool endsInMacro_;
    std::string form_;
    std::string option_;
    std::string_view rest_;
    QueueSlice slice_;
    std::vector<base::Location> rows_;
    Queue queue_;
};

}  // namespace

Queue readQueue(const base::MappedText& arguments, const base::Location& place, LineReader& lines,
                MacroExpander& expander, NamedFiles& files) {
    return expander.problems().readingValuesOnly(
        [&] { return QueueReader(arguments, place, lines, expander, files).read(); });
}

std::vector<base::Location> splitQueueRow(const base::Location& row, std::size_t count) {
    std::vector<base::Location> fields;
    std::string_view rest = row ? row.text() : "";
    // A unit separator anywhere in the row makes it the only separator.
    const bool hasUnitSeparator = count > 1 && rest.find('\x1F') != std::string_view::npos;
    for (bool hasMore = !rest.empty(); hasMore && fields.size() < count;) {
        const bool takesRest = fields.size() + 1 == count && !hasUnitSeparator;
        const std::string_view field =
            rest.substr(0, takesRest ? rest.size() : rest.find_first_of(hasUnitSeparator ? "\x1F" : ", \t"));
        fields.push_back({row.source, spanIn(row.source->text(), base::trim(field))});
        hasMore = field.size() < rest.size();
        if (hasMore) rest = skipBlanks(rest.substr(field.size() + 1));
    }
    return fields;
}

}  // namespace holdcheck::readers
