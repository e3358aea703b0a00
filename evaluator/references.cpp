#include "evaluator/references.h"

#include "base/text.h"
#include "evaluator/functions.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Node;

void addReads(const Node& node, bool isNested, bool isSelectedFrom, Reads& reads) {
    if (node.isReference()) {
        reads.references.push_back(&node);
        if (const auto use = isNested ? std::nullopt : asAttribute(node)) reads.attributes.push_back(*use);
        const Special special = specialMeaning(node.name);
        const bool isOwnAd = special == Special::Self || special == Special::Parent || special == Special::Root;
        reads.anyAttribute |= isOwnAd && !isSelectedFrom;
    } else if (const Builtin* builtin = node.kind == Kind::Call ? findBuiltin(node.name) : nullptr) {
        reads.anyAttribute |= builtin->needs == Needs::Scope;
    }
    for (const Node& operand : node.operands)
        addReads(operand, isNested || node.kind == Kind::Record, node.kind == Kind::Select, reads);
}

}  // namespace

Special specialMeaning(std::string_view name) {
    using base::sameName;
    if (sameName(name, "MY") || sameName(name, "self")) return Special::Self;
    if (sameName(name, "TARGET") || sameName(name, "other")) return Special::Target;
    if (sameName(name, "root") || sameName(name, "toplevel")) return Special::Root;
    if (sameName(name, "parent")) return Special::Parent;
    return sameName(name, "CurrentTime") ? Special::CurrentTime : Special::None;
}

bool isNameInMatch(std::string_view name) {
    return base::isAnyOf(name, {"ad", "other", "lCtx", "rCtx", "LEFT", "RIGHT", "leftRankValue", "rightRankValue",
                                "leftMatchesRight", "rightMatchesLeft", "symmetricMatch"});
}

std::optional<AttributeUse> asAttribute(const Node& node) {
    const Node& bare = node.bare();
    const bool isSelected = bare.kind == Kind::Select && bare.operands[0].kind == Kind::Name;
    if (bare.kind != Kind::Name && !isSelected) return std::nullopt;
    const Special head = specialMeaning(isSelected ? bare.operands[0].name : bare.name);
    const bool isAttribute = isSelected ? head == Special::Self || head == Special::Target
                                        : head == Special::None || head == Special::CurrentTime;
    if (!isAttribute) return std::nullopt;
    return AttributeUse{&bare, bare.name, head == Special::Target};
}

bool callsFunctionNeeding(const Node& node, Needs needs) {
    return anyNode(node, [&](const Node& each) {
        const Builtin* builtin = each.kind == Kind::Call ? findBuiltin(each.name) : nullptr;
        return builtin != nullptr && builtin->needs == needs;
    });
}

Reads readsOf(const Node& node) {
    Reads reads;
    addReads(node, false, false, reads);
    return reads;
}

}  // namespace holdcheck::evaluator
