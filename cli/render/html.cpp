#include "cli/render/html.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/render/svg.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {
namespace {

constexpr std::string_view kPageStyle =
#include "page.css.inc"
    ;

constexpr std::string_view kPageShell = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
{}
<main>{}</main>
<footer>Made by holdcheck {}</footer>
</body>
</html>
)";

}  // namespace

Html::Html(std::string_view text) {
    for (const char c : printable(text)) {
        switch (c) {
        case '&': markup_ += "&amp;"; break;
        case '<': markup_ += "&lt;"; break;
        case '>': markup_ += "&gt;"; break;
        case '"': markup_ += "&quot;"; break;
        default: markup_ += c;
        }
    }
}

Html& Html::operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
}

Html operator+(Html left, const Html& right) {
    left += right;
    return left;
}

Html tag(std::string_view name, const Html::Attributes& attributes, const Html& content) {
    Html element;
    element.markup_ = fmt::format("<{}", name);
    for (const auto& [key, value] : attributes) {
        if (!value.empty()) element.markup_ += fmt::format(R"( {}="{}")", key, Html(value).markup());
    }
    element.markup_ += name == "input" ? ">" : fmt::format(">{}</{}>", content.markup(), name);
    return element;
}

Html tag(std::string_view nameAndClass, const Html& content) {
    const std::size_t dot = nameAndClass.find('.');
    const std::string classes(dot == std::string_view::npos ? "" : nameAndClass.substr(dot + 1));
    return tag(nameAndClass.substr(0, dot), {{"class", classes}}, content);
}

Html breakable(std::string_view text) {
    // A part that no narrow column has room for may also break before its capitals.
    constexpr std::size_t kLongestWhole = 18;
    const auto isHump = [](char last, char next) { return last >= 'a' && last <= 'z' && next >= 'A' && next <= 'Z'; };
    Html html;
    for (;;) {
        const std::size_t end = text.find('_');
        std::string_view part = text.substr(0, end);
        const bool isLong = part.size() > kLongestWhole && part.find(' ') == std::string_view::npos;
        for (std::size_t at = 1; isLong && at < part.size(); ++at) {
            if (!isHump(part[at - 1], part[at])) continue;
            html += part.substr(0, at) + tag("span.break", {});
            part.remove_prefix(at);
            at = 0;
        }
        html += part;
        if (end == std::string_view::npos) return html;
        html += "_" + tag("span.break", {});
        text.remove_prefix(end + 1);
    }
}

Html prose(std::string_view text) {
    Html shown;
    for (;;) {
        const std::size_t open = text.find('`');
        const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
        if (close == std::string_view::npos) return shown + text;
        shown += text.substr(0, open);
        shown += tag("code", text.substr(open + 1, close - open - 1));
        text.remove_prefix(close + 1);
    }
}

Html htmlTable(const std::vector<HtmlColumn>& columns, const std::vector<std::vector<Html>>& rows) {
    const auto classOf = [](const HtmlColumn& column) { return column.numeric ? "number" : ""; };
    Html head;
    for (const HtmlColumn& column : columns)
        head += tag("th", {{"scope", "col"}, {"class", classOf(column)}}, column.heading);
    Html body;
    for (const std::vector<Html>& row : rows) {
        Html cells;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const HtmlColumn& column = columns.at(i);
            cells += tag("td", {{"class", classOf(column)}, {"data-heading", column.heading}}, row[i]);
        }
        body += tag("tr", cells);
    }
    return tag("div.table", tag("table", tag("thead", tag("tr", head)) + tag("tbody", body)));
}

std::string htmlPage(std::string_view title, const Html& body, std::string_view moreStyle) {
    return fmt::format(kPageShell, Html(title).markup(), kPageStyle, moreStyle, fillPatterns().markup(), body.markup(),
                       version());
}

}  // namespace holdcheck::cli
