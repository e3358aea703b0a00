#include "cli/console.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "base/output_guard.h"
#include "cli/render/diagnostic_text.h"

namespace holdcheck::cli {
namespace {

std::string_view environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool isCapableTerminal(int descriptor) { return isatty(descriptor) != 0 && environmentValue("TERM") != "dumb"; }

Style styleFor(bool terminal, std::string_view color) {
    if (color != "auto") return {color == "always"};
    if (!environmentValue("NO_COLOR").empty()) return {false};
    return {terminal || !environmentValue("FORCE_COLOR").empty()};
}

/// Replacing `/dev/stdout` would lose what a log that it is appended to holds already.
bool isStandardOutput(const std::string& path) {
    struct stat named {};
    struct stat standard {};
    return path == "-" || (stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
                           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

[[noreturn]] void failToWriteResult() {
    throw base::InputError(fmt::format("cannot write the result: {}", std::strerror(errno)));
}

}  // namespace

Console::Console() { configure("", "auto"); }

void Console::configure(const std::string& outputPath, const std::string& color) {
    if (!outputPath.empty() && !isStandardOutput(outputPath)) {
        file_ = std::make_unique<AtomicFile>(outputPath);
        base::guardOutput(outputPath);
    }
    style_ = styleFor(!file_ && isCapableTerminal(STDOUT_FILENO), color);
    errorStyle_ = styleFor(isCapableTerminal(STDERR_FILENO), color);
}

void Console::write(std::string_view text) {
    progress("");
    if (file_) {
        file_->write(text);
    } else if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
        failToWriteResult();
    }
}

bool Console::writesToTerminal() const { return !file_ && isatty(STDOUT_FILENO) != 0; }

void Console::finish() {
    progress("");
    if (file_ && base::outputWasRead()) {
        throw base::InputError(
            base::Diagnostic(fmt::format("`{}` is an input, so the result does not replace it", file_->path()))
                .help("give `--output` another name"));
    }
    if (file_) file_->commit();
    if (std::fflush(stdout) != 0) failToWriteResult();
}

void Console::complain(const base::Diagnostic& diagnostic) {
    progress("");
    std::fflush(stdout);
    std::fputs(renderDiagnostic(diagnostic, errorStyle_).c_str(), stderr);
}

void Console::complain(const std::vector<base::Diagnostic>& diagnostics) {
    for (const base::Diagnostic& diagnostic : diagnostics) complain(diagnostic);
}

void Console::progress(std::string_view text) {
    if ((text.empty() && !showsProgress_) || !isCapableTerminal(STDERR_FILENO)) return;
    std::fputs(fmt::format("\r\x1b[K{}", printable(text)).c_str(), stderr);
    showsProgress_ = !text.empty();
}

}  // namespace holdcheck::cli
