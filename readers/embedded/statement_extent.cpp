#include "readers/embedded/statement_extent.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {

StatementExtents::StatementExtents(base::SourcePtr source, Host host) : source_(std::move(source)) {
    if (host < Host::Markdown && source_->text().size() <= base::kHostFileSize.value)
        tokens_ = hostTokens(wholeFile(source_), host);
}

std::size_t StatementExtents::indentOf(std::size_t line) const {
    return partOf(source_->text(), source_->lineSpan(line)).find_first_not_of(" \t");
}

base::Span StatementExtents::from(std::size_t line) const {
    const std::string_view text = source_->text();
    base::Span extent = source_->lineSpan(line);
    const std::string_view fence = base::trim(partOf(text, extent)).substr(0, 3);
    if (fence == "```" || fence == "~~~")
        return base::Span::of(extent.begin, std::min(text.find(fence, extent.end), text.size()));
    auto token =
        std::ranges::lower_bound(tokens_, extent.begin, {}, [](const HostToken& each) { return each.span.begin; });
    for (std::size_t last = line;; extent.end = source_->lineSpan(++last).end) {
        for (; token != tokens_.end() && token->span.begin < extent.end; ++token) {
            const std::uint32_t bodyEnd = token->body.size() > 0 ? token->body.end - 1 : 0;
            token = tokens_.begin() + static_cast<std::ptrdiff_t>(token->partner);
            last = std::max(last, source_->lineOf(std::max(token->span.end, bodyEnd)));
            extent.end = source_->lineSpan(last).end;
        }
        if (last == source_->lastLine() || indentOf(last + 1) <= indentOf(line)) return extent;
    }
}

}  // namespace holdcheck::readers
