#include <fmt/core.h>

#include <pugixml.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {
namespace {

/// Under its entities, an XML string has the escapes of new syntax, but for quotes.
std::string quotedXmlString(std::string_view text) {
    std::string quoted = "\"";
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') quoted += '\\';
        if (text[at] == '\\') quoted += at + 1 < text.size() ? text[at++] : '\\';
        quoted += text[at];
    }
    return quoted + '"';
}

/// The value of an element, in new syntax. Nothing if HTCondor has no such element.
std::optional<std::string> xmlValue(pugi::xml_node element, std::size_t depth = 1) {
    base::kNesting.check(depth);
    const std::string_view tag = element.name();
    const std::string_view text = element.child_value();
    if (tag == "i" || tag == "e") return std::string(text);
    if (tag == "s") return quotedXmlString(text);
    if (tag == "r" && base::toInteger(text)) return fmt::format("{}.0", text);
    if (tag == "r") return base::toReal(text) ? std::string(text) : fmt::format("real({})", quotedXmlString(text));
    if (tag == "b") return base::startsWithName(element.attribute("v").value(), "t") ? "true" : "false";
    if (tag == "un") return "undefined";
    if (tag == "er") return "error";
    if (tag == "at" || tag == "rt")
        return fmt::format("{}Time({})", tag == "at" ? "abs" : "rel", quotedXmlString(text));
    if (tag != "l" && tag != "c") return std::nullopt;

    const bool isList = tag == "l";
    std::string members;
    for (const pugi::xml_node child : element.children()) {
        if (child.type() != pugi::node_element) continue;
        const std::optional<std::string> member = xmlValue(isList ? child : child.first_child(), depth + 1);
        if (!member) return std::nullopt;
        if (!members.empty()) members += isList ? ',' : ';';
        if (!isList) members += newSyntaxName(child.attribute("n").value()) + '=';
        members += *member;
    }
    return isList ? '{' + members + '}' : '[' + members + ']';
}

bool takeXmlAd(std::string_view& text, const AdFile&, RawAd& ad) {
    if (!takeFrame(text, frameXmlAd, ad)) return false;
    if (!ad.damage.empty()) return true;
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(
        ad.text.data(), ad.text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (!parsed) {
        ad.markDamaged("this is not valid XML: " + base::lower(parsed.description()),
                       static_cast<std::size_t>(parsed.offset));
        return true;
    }
    for (const pugi::xml_node attribute : document.first_child().children("a")) {
        std::string name = attribute.attribute("n").value();
        if (std::optional<std::string> value = xmlValue(attribute.first_child()))
            ad.fields.push_back({ad.keep(std::move(name)), ad.keep(std::move(*value)), AdField::Form::NewExpression});
        else
            ad.markDamaged(fmt::format("`{}` has no value of a known kind", name),
                           static_cast<std::size_t>(attribute.offset_debug()));
    }
    return true;
}

}  // namespace

const AdSyntax kXmlAdSyntax{[](std::string_view text) { return endOfWholeFrames(text, frameXmlAd); }, takeXmlAd};

}  // namespace holdcheck::readers
