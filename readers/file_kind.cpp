#include "readers/file_kind.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "htcondor/submit_commands.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

bool startsLineOf(FileKind kind, std::string_view line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t="));
    const std::string_view rest = skipBlanks(line.substr(word.size()));
    if (kind == FileKind::Dag)
        return (base::sameName(word, "JOB") || base::sameName(word, "SUBMIT-DESCRIPTION")) && !rest.starts_with('=');
    if (kind == FileKind::Submit) {
        const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(word);
        const bool isPolicy =
            command != nullptr && (command->name.starts_with("periodic_") || command->name.starts_with("on_exit_"));
        return base::sameName(word, "queue") || (rest.starts_with('=') && (isPolicy || word == "executable"));
    }
    const auto holds = [&](std::string_view part) { return base::upper(word).find(part) != std::string::npos; };
    return holds("SYSTEM_PERIODIC_") || holds("JOB_TRANSFORM_") || holds("JOB_ROUTER_") || holds("WANT_HOLD") ||
           word == "PREEMPT" || (base::sameName(word, "use") && base::startsWithName(rest, "POLICY"));
}

}  // namespace

std::optional<FileKind> kindOfName(std::string_view path) {
    std::string name = base::lower(base::fileNameOf(path));
    for (const std::string_view ending : {".j2", ".jinja", ".jinja2", ".erb", ".template", ".tmpl", ".tpl", ".in"}) {
        if (name.ends_with(ending)) name.resize(name.size() - ending.size());
    }
    if (name.ends_with(".sub") || name.ends_with(".submit") || name.ends_with(".jdl")) return FileKind::Submit;
    if (name.ends_with(".dag")) return FileKind::Dag;
    if (name.ends_with(".conf") || name.ends_with(".config") || name.starts_with("condor_config"))
        return FileKind::Config;
    return std::nullopt;
}

FileKind kindOf(const base::Source& source) {
    if (const auto kind = kindOfName(source.name())) return *kind;
    if (looksLike(FileKind::Dag, source.text())) return FileKind::Dag;
    return looksLike(FileKind::Submit, source.text()) ? FileKind::Submit : FileKind::Config;
}

bool looksLike(FileKind kind, std::string_view text) {
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        if (startsLineOf(kind, base::trim(text.substr(begin, end - begin)))) return true;
    }
    return false;
}

}  // namespace holdcheck::readers
