#include "cli/render/json.h"

#include "cli/render/hints.h"

namespace holdcheck::cli {

std::string renderJson(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

std::string renderJsonLine(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void addPlace(Json& object, const base::Location& location) {
    object["file"] = location ? Json(location.source->name()) : Json();
    object["line"] = location ? Json(location.line()) : Json();
    object["column"] = location ? Json(location.column()) : Json();
}

Json toJson(const base::Diagnostic& diagnostic) {
    Json object = Json::object();
    addPlace(object, diagnostic.location());
    object["rule"] = diagnostic.rule;
    object["severity"] = nameOf(diagnostic.severity);
    object["message"] = diagnostic.message;
    object["labels"] = Json::array();
    for (const base::Label& label : diagnostic.labels) {
        Json entry = Json::object();
        addPlace(entry, label.location);
        entry["text"] = label.text;
        object["labels"].push_back(std::move(entry));
    }
    object["notes"] = diagnostic.notes;
    object["help"] = helpsOf(diagnostic);
    return object;
}

}  // namespace holdcheck::cli
