#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "cli/atomic_file.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {

/// Results go to standard output or the `--output` file; progress and complaints to standard error.
class Console {
public:
    Console();
    void configure(const std::string& outputPath, const std::string& color);

    /// Throws InputError if the text cannot be written.
    void write(std::string_view text);
    void finish();
    /// For text given to write().
    const Style& style() const { return style_; }

    bool writesToTerminal() const;

    void complain(const base::Diagnostic& diagnostic);
    void complain(const std::vector<base::Diagnostic>& diagnostics);
    /// Replaces the line of progress, if standard error is a terminal. Empty text clears it.
    void progress(std::string_view text);

private:
    std::unique_ptr<AtomicFile> file_;
    Style style_;
    Style errorStyle_;
    bool showsProgress_ = false;
};

}  // namespace holdcheck::cli
