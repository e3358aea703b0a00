#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "evaluator/user_maps.h"

namespace holdcheck::readers {

class MacroExpander;

/// One line of a map, as it was read.
struct MapEntry {
    std::string method;
    std::string key;
    std::string flags;  ///< `/` for a pattern, then `i` if it ignores case; `p` for a prefix.
    std::string result;
};

/// What `userMap` finds in one daemon.
struct DaemonMaps {
    evaluator::UserMaps loaded;
    base::NameMap<std::vector<MapEntry>> entries;  ///< What `loaded` was made from, by map.
    /// The maps that the daemon lists, and that have a file or data.
    base::NameMap<bool> names;
    /// For those of them that could not be read in full, the reason.
    base::NameMap<base::Diagnostic> unread;
};

/// Reads the maps of `<daemon>_CLASSAD_USER_MAP_NAMES`.
DaemonMaps readDaemonMaps(std::string_view daemon, MacroExpander& expander);

}  // namespace holdcheck::readers
