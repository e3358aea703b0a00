#include "readers/config/daemon_maps.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "readers/config/config.h"
#include "readers/macros/constants.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_expander.h"
#include "readers/macros/macro_file.h"
#include "readers/macros/named_files.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

struct MapField {
    std::string text;
    bool isPattern = false;
    bool ignoresCase = false;
};

/// A word, a `"string"` or, where it may stand, a `/pattern/` with its flags.
MapField takeMapField(std::string_view& line, bool mayBePattern) {
    line = skipBlanks(line);
    MapField field{.isPattern = mayBePattern && line.starts_with('/')};
    if (!field.isPattern && !line.starts_with('"')) {
        field.text = line.substr(0, line.find_first_of(" \t"));
        line.remove_prefix(field.text.size());
        return field;
    }
    std::size_t at = 1;
    for (; at < line.size() && line[at] != line[0]; ++at) {
        if (line[at] == '\\' && at + 1 < line.size() && (line[at + 1] == line[0] || line[at + 1] == '\\')) ++at;
        field.text += line[at];
    }
    line = line.substr(std::min(at + 1, line.size()));
    for (; field.isPattern && (line.starts_with('i') || line.starts_with('U')); line.remove_prefix(1)) {
        if (line.starts_with('U')) field.text.insert(0, "(?U)");
        field.ignoresCase = field.ignoresCase || line.starts_with('i');
    }
    return field;
}

class MapReading {
public:
    MapReading(std::string name, MacroExpander& expander, DaemonMaps& maps)
        : name_(std::move(name)), expander_(expander), maps_(maps) {}

    void read() {
        // A name that a template fills in has no knobs to look up.
        if (hasHole(name_)) return;
        const auto prefix = Config::lookup("CLASSAD_USER_MAP_PREFIX_" + name_, expander_);
        isOfPrefixes_ = prefix && constantBoolean(prefix->text(), expander_.options().release).value_or(false);
        const std::string fileKnob = "CLASSAD_USER_MAPFILE_" + name_;
        if (const auto file = Config::lookup(fileKnob, expander_)) {
            readFile(file->text(), expander_.definitionOf(fileKnob)->place, true);
        } else if (const auto data = Config::lookup("CLASSAD_USER_MAPDATA_" + name_, expander_)) {
            const base::Location place = expander_.definitionOf("CLASSAD_USER_MAPDATA_" + name_)->place;
            if (hasHole(data->text()))
                maps_.unread.emplace(name_, skippedInput("part of this map is not known", place));
            readLines(*data, place, true);
        } else {
            return;
        }
        maps_.names.emplace(name_, true);
    }

private:
    void readFile(const std::string& name, const base::Location& place, bool mayInclude) {
        const base::Files* disk = expander_.options().files;
        Problems problems(true);
        NamedFiles files(disk, place.source->name(), problems);
        const std::optional<std::string> path = files.find(name, place, NamedFiles::Need::Required);
        if (!path) {
            maps_.unread.emplace(name_, problems.all().front());
            return;
        }
        const bool isFolder = disk->isFolder(*path);
        for (const std::string& each : isFolder ? configFilesIn(*path, *disk) : std::vector{*path}) {
            if (isFolder) {
                readFile(fmt::format("{}/{}", name, base::fileNameOf(each)), place, false);
                continue;
            }
            base::kIncludeCount.check(++filesRead_, place);
            const base::SourcePtr source = disk->read(each);
            readLines(base::MappedText(wholeFile(source)), base::fileLocation(source->name()), mayInclude);
        }
    }

    void readLines(const base::MappedText& text, const base::Location& place, bool mayInclude) {
        base::kFileSize.check(bytesRead_ += text.text().size(), place);
        for (const std::string_view whole : base::splitWords(text.text(), "\r\n")) {
            const auto warn = [&](const std::string& cause) {
                if (hasHole(whole) || findTemplateTag(whole, 0) || std::exchange(hasWarned_, true)) return;
                expander_.problems().add(base::Diagnostic("this line of the map matches nobody, as " + cause)
                                             .as(base::Severity::Warning, "missing-user-map")
                                             .label(text.locate(spanIn(text.text(), whole))));
            };
            std::string_view line = whole;
            const std::string method = takeMapField(line, false).text;
            const MapField key = takeMapField(line, !isOfPrefixes_ && method != "@include");
            std::string result = takeMapField(line, false).text;
            if (method == "@include" && mayInclude && !key.text.empty()) readFile(key.text, place, false);
            if (method.empty() || method.starts_with('#') || method == "@include") continue;
            if (key.text.empty() || result.empty()) {
                warn("it is not of the form `* KEY VALUE`");
                continue;
            }
            if (method == "\xEF\xBB\xBF*") warn("it starts with a byte order mark");
            evaluator::UserMap& map = maps_.loaded.tables[fmt::format("{}.{}", name_, method)];
            const char* flags = isOfPrefixes_ ? "p" : key.ignoresCase ? "/i" : key.isPattern ? "/" : "";
            maps_.entries[name_].push_back({method, key.text, flags, result});
            if (key.isPattern) {
                base::kMapPatterns.check(++patterns_, place);
                evaluator::Regex pattern(key.text, key.ignoresCase ? "i" : "", evaluator::Regex::Use::Once);
                if (!pattern.problem().empty()) warn("its pattern is not valid: " + pattern.problem());
                map.addPattern(std::move(pattern), std::move(result));
            } else if (isOfPrefixes_) {
                map.addPrefix(key.text, result);
            } else {
                map.addExact(key.text, result);
            }
        }
    }

    std::string name_;
    MacroExpander& expander_;
    DaemonMaps& maps_;
    bool isOfPrefixes_ = false;
    bool hasWarned_ = false;  ///< The lines of a map are mostly wrong in one way.
    std::size_t filesRead_ = 0;
    std::size_t bytesRead_ = 0;
    std::size_t patterns_ = 0;
};

}  // namespace

DaemonMaps readDaemonMaps(std::string_view daemon, MacroExpander& expander) {
    DaemonMaps maps;
    const auto names = expander.lookup(fmt::format("{}_CLASSAD_USER_MAP_NAMES", daemon));
    if (!names) return maps;
    for (const std::string_view name : base::splitWords(names->text())) {
        if (maps.names.contains(name)) continue;
        base::kIncludeCount.check(maps.names.size(), names->locateAll());
        MapReading(std::string(name), expander, maps).read();
    }
    return maps;
}

}  // namespace holdcheck::readers
