#pragma once

#include "readers/macros/lines.h"

namespace holdcheck::readers {

/// Rejects an assignment that runs on to the next line without a backslash, where HTCondor refuses that line.
/// Tolerant reading reports the others too, and joins the lines.
void mendLostContinuation(base::MappedText& line, LineReader& lines, Language language, Problems& problems);

}  // namespace holdcheck::readers
