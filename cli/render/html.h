#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdcheck::cli {

/// A piece of a page. Strings convert to it as text, whatever bytes they hold; markup comes only from tag().
class Html {
public:
    using Attributes = std::vector<std::pair<std::string_view, std::string>>;

    Html() = default;
    Html(std::string_view text);
    Html(const std::string& text) : Html(std::string_view(text)) {}
    Html(const char* text) : Html(std::string_view(text)) {}

    const std::string& markup() const { return markup_; }
    bool empty() const { return markup_.empty(); }
    Html& operator+=(const Html& more);

    friend Html tag(std::string_view name, const Attributes& attributes, const Html& content);

private:
    std::string markup_;
};

Html operator+(Html left, const Html& right);

/// An element. Attribute values are escaped, and those that are empty are left out.
Html tag(std::string_view name, const Html::Attributes& attributes, const Html& content);
/// An element with at most a class: `tag("p.muted", text)`.
Html tag(std::string_view nameAndClass, const Html& content);

/// Text in which what stands between backticks is set as code.
Html prose(std::string_view text);

/// Text in which a line may break after an underscore, so that a long name need not break in mid-word.
Html breakable(std::string_view text);

struct HtmlColumn {
    std::string heading;
    bool numeric = false;
};

/// On a narrow screen each row becomes a block, with the headings beside the cells.
Html htmlTable(const std::vector<HtmlColumn>& columns, const std::vector<std::vector<Html>>& rows);

/// A whole file with cli/assets/page.css and `moreStyle`. It may run no script and fetch nothing.
std::string htmlPage(std::string_view title, const Html& body, std::string_view moreStyle = {});

}  // namespace holdcheck::cli
