#include "readers/embedded/host.h"

#include <array>
#include <map>

#include "base/files.h"
#include "base/text.h"

namespace holdcheck::readers {
namespace {

struct HostNames {
    std::string_view name;
    std::string_view words;
};

/// In the order of Host.
constexpr std::array<HostNames, 9> kHostNames{
    {{"Python", "py pyw python ipython pycon smk snakefile r rscript rb ruby jl julia"},
     {"Groovy", "groovy gradle nf nextflow jenkinsfile java scala kt go js mjs node ts m php rs cs"},
     {"C++", "c cc cpp cxx"},
     {"Perl", "pl pm perl"},
     {"shell", "sh bash zsh ksh dash csh tcsh shell mk makefile dockerfile"},
     {"YAML", "yaml yml json"},
     {"INI", "ini cfg toml properties"},
     {"Markdown", "md markdown rmd"},
     {"reStructuredText", "rst"}}};

}  // namespace

std::string_view nameOf(Host host) { return kHostNames[static_cast<std::size_t>(host)].name; }

std::optional<Host> hostCalled(std::string_view word) {
    static const auto kByWord = [] {
        std::map<std::string_view, Host> hosts;
        for (std::size_t i = 0; i < kHostNames.size(); ++i) {
            for (const std::string_view each : base::splitWords(kHostNames[i].words))
                hosts[each] = static_cast<Host>(i);
        }
        return hosts;
    }();
    const auto found = kByWord.find(word);
    return found == kByWord.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Host> hostOfInterpreter(std::string_view text) {
    if (!text.starts_with("#!")) return std::nullopt;
    for (const std::string_view word : base::splitWords(text.substr(0, text.find('\n')), "#!@ \t\r")) {
        const std::string program = base::lower(base::fileNameOf(word));
        if (const auto host = hostCalled(program.substr(0, program.find_first_of("0123456789_")))) return host;
    }
    return std::nullopt;
}

}  // namespace holdcheck::readers
