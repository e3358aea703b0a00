#include "readers/ads/chunks.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "htcondor/attributes.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/cells.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

constexpr std::size_t kBytesToRecognise = std::size_t{64} * 1024;

std::optional<AdFormat> recogniseBrackets(std::string_view text) {
    text = base::trim(text);
    if (text.starts_with("<?xml") || text.starts_with("<c") || text.starts_with("<!")) return AdFormat::Xml;
    if (!text.starts_with('{') && !text.starts_with('[')) return std::nullopt;
    const std::string_view inside = base::trim(text.substr(1));
    if (text.starts_with('{'))
        return inside.starts_with('[') || inside.starts_with('}') ? AdFormat::New : AdFormat::Json;
    return inside.starts_with('{') || inside.starts_with(']') ? AdFormat::Json : AdFormat::New;
}

bool isTableHeading(std::string_view line, char delimiter) {
    std::vector<std::string> cells;
    splitCells(line, delimiter, cells);
    const auto known = std::ranges::count_if(
        cells, [](const std::string& cell) { return htcondor::findAttribute(attributeTitled(cell)) != nullptr; });
    return known >= 2 || (known == 1 && (cells.size() == 1 || cells.front() == "ID"));
}

bool endsWithBanner(std::string_view text) {
    text = base::trim(text);
    return isBannerLine(text.substr(text.rfind('\n') + 1));
}

}  // namespace

std::size_t countLineBreaks(std::string_view text) {
    // Counting a block in one byte lets compilers use vector instructions, which they do not for std::count.
    constexpr std::size_t kBlock = 128;
    std::size_t count = 0;
    for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
        unsigned char inBlock = 0;
        for (std::size_t at = 0; at < kBlock; ++at) inBlock += text[at] == '\n' ? 1 : 0;
        count += inBlock;
    }
    return count + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

std::optional<AdFile> AdFile::recognise(Input& input) {
    if (const std::optional<AdFormat> format = recogniseBrackets(input.peek(kBytesToRecognise)))
        return AdFile{input.name(), *format};
    const std::vector<std::string_view> lines = firstLines(input);
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (lines[at].starts_with("sep=")) continue;
        if (splitAssignment(lines[at]) || isBannerLine(lines[at])) return AdFile{input.name(), AdFormat::Long};
        if (lines[at].starts_with('#') || lines[at].starts_with('$')) continue;
        for (const char delimiter : kCellDelimiters)
            if (isTableHeading(lines[at], delimiter))
                return AdFile{input.name(), AdFormat::Table, at + 1, std::string(lines[at]), {}, delimiter};
    }
    return std::nullopt;
}

std::optional<base::Diagnostic> AdChunk::doubtAboutEnd() const {
    if (file.format != AdFormat::Long || lacksBanner || text.empty() || base::isSpace(text.back())) return std::nullopt;
    const std::string_view line = std::string_view(text).substr(text.rfind('\n') + 1);
    const std::optional<AdField> field = splitAssignment(line);
    if (!field || line.ends_with('"') || base::sameName(field->text, "true") || base::sameName(field->text, "false"))
        return std::nullopt;
    return base::Diagnostic(
               fmt::format("the file ends in mid-line, so the value of `{}` may be cut short", field->name))
        .as(base::Severity::Warning, "cut-record")
        .label(base::lineLocation(file.name, firstLine + countLineBreaks(text), line))
        .help("if the line is whole, end it with a line break");
}

AdChunker::AdChunker(Input input, std::size_t chunkSize) : input_(std::move(input)), chunkSize_(chunkSize) {
    std::optional<AdFile> file = AdFile::recognise(input_);
    if (!file && !base::trim(input_.peek(kBytesToRecognise)).empty())
        throw base::InputError(base::Diagnostic(fmt::format("`{}` does not hold ads", input_.name()))
                                   .help("give a history file, or what `condor_q` or `condor_history` prints with "
                                         "`-long`, `-json`, `-xml` or `-af:h`"));
    file_ = file ? std::move(*file) : AdFile{input_.name()};
    for (InputLines lines(input_); line_ <= file_.headingLine; ++line_) lines.next();
    if (file_.format != AdFormat::Table) return;
    splitCells(file_.heading, file_.delimiter, file_.columns);
    base::kTraceColumns.check(file_.columns.size(), base::lineLocation(file_.name, file_.headingLine, file_.heading));
    for (std::string& column : file_.columns) column = attributeTitled(column);
}

bool AdChunker::next(AdChunk& chunk) {
    chunk.file = file_;
    chunk.firstLine = line_;
    chunk.text.assign(rest_);
    std::size_t end = 0;
    while (end == 0 && input_.append(chunk.text, std::max(chunkSize_, chunk.text.size()))) {
        end = syntaxOf(file_.format).endOfWholeRecords(chunk.text);
        if (end == 0 && chunk.text.size() > base::kRecordSize.value)
            base::kRecordSize.refuse(base::lineLocation(file_.name, line_, chunk.text));
    }
    chunk.lacksBanner = end == 0 && endedAtBanner_;
    if (end == 0) end = chunk.text.size();
    rest_.assign(chunk.text, end);
    chunk.text.resize(end);
    line_ += countLineBreaks(chunk.text);
    endedAtBanner_ = file_.format == AdFormat::Long && endsWithBanner(chunk.text);
    return !chunk.text.empty();
}

}  // namespace holdcheck::readers
