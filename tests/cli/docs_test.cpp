// Keeps the manual true: runs the commands that it shows and follows its links.
#include <algorithm>
#include <cctype>
#include <set>
#include <span>
#include <sstream>

#include "base/text.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

using DocLines = std::vector<std::string>;

struct ShownCommand {
    std::size_t line = 0;
    std::string command;
    DocLines output;
};

struct DocPage {
    std::vector<std::vector<ShownCommand>> sessions;  ///< One for each `console` block.
    std::vector<std::string> links;
    std::set<std::string> anchors;
};

/// Trailing blanks are dropped, as editors drop them from Markdown.
DocLines docLinesOf(const std::string& text) {
    DocLines lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line.substr(0, line.find_last_not_of(" \r") + 1));
    return lines;
}

std::string anchorOfHeading(std::string_view heading) {
    std::string anchor;
    for (const unsigned char c : base::trim(heading.substr(heading.find(' ') + 1))) {
        if (c == ' ') anchor += '-';
        if (std::isalnum(c) != 0 || c == '-' || c == '_' || c > 127) anchor += static_cast<char>(std::tolower(c));
    }
    return anchor;
}

void collectLinks(std::string_view line, std::vector<std::string>& links) {
    bool inCode = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] == '`') inCode = !inCode;
        if (!inCode && line.substr(i).starts_with("]("))
            links.emplace_back(line.substr(i + 2, line.find_first_of(") ", i) - i - 2));
    }
}

void addSessionLine(std::vector<ShownCommand>& session, const std::string& line, std::size_t number) {
    if (line.starts_with("$ ")) {
        session.push_back({number, line.substr(2), {}});
    } else if (session.empty()) {
        throw std::runtime_error("line " + std::to_string(number) + ": a console block must start with `$ `");
    } else if (session.back().output.empty() && session.back().command.ends_with('\\')) {
        session.back().command += "\n" + line;
    } else {
        session.back().output.push_back(line);
    }
}

DocPage readDocPage(const std::string& markdown) {
    DocPage page;
    std::string fence;
    std::size_t indent = 0;
    std::size_t number = 0;
    for (const std::string& line : docLinesOf(markdown)) {
        ++number;
        const std::string_view text = base::trim(line);
        if (fence.empty() && text.starts_with("```")) {
            fence = text;
            indent = line.find('`');
            if (fence == "```console") page.sessions.emplace_back();
        } else if (fence.empty()) {
            if (line.starts_with('#')) page.anchors.insert(anchorOfHeading(line));
            collectLinks(line, page.links);
        } else if (text == fence.substr(0, fence.find_first_not_of('`'))) {
            fence.clear();
        } else if (fence == "```console") {
            addSessionLine(page.sessions.back(), line.substr(std::min(indent, line.size())), number);
        }
    }
    return page;
}

/// A shown line `...` stands for any number of lines.
bool matchesShown(std::span<const std::string> shown, std::span<const std::string> printed) {
    if (shown.empty()) return printed.empty();
    if (base::trim(shown[0]) != "...")
        return !printed.empty() && shown[0] == printed[0] && matchesShown(shown.subspan(1), printed.subspan(1));
    for (std::size_t skipped = 0; skipped <= printed.size(); ++skipped)
        if (matchesShown(shown.subspan(1), printed.subspan(skipped))) return true;
    return false;
}

DocLines withoutClosingBlanks(DocLines lines) {
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
}

std::vector<std::filesystem::path> manualPages() {
    std::vector<std::filesystem::path> pages;
    if (exists(projectPath("README.md"))) pages.push_back(projectPath("README.md"));
    for (const char* folder : {"docs", "policies"}) {
        if (!exists(projectPath(folder))) continue;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath(folder)))
            if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
    std::ranges::sort(pages);
    return pages;
}

/// A page's commands run in a copy of the checkout, so they may write files and read them back.
void copyCheckout(const Workspace& workspace) {
    std::filesystem::create_directory(workspace.path() / ".git");
    for (const auto& entry : std::filesystem::directory_iterator(projectPath(""))) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') || name.starts_with("build") || exists(entry.path() / "CMakeCache.txt")) continue;
        std::filesystem::copy(entry.path(), workspace.path() / name,
                              std::filesystem::copy_options::recursive | std::filesystem::copy_options::copy_symlinks);
    }
    std::filesystem::remove(workspace.path() / "dev");
    workspace.write(
        "dev", "#!/bin/sh\n[ \"$1\" = run ] && shift && exec holdcheck \"$@\"\necho 'only `./dev run` can be shown'\n");
    permissions(workspace.path() / "dev", std::filesystem::perms::owner_all);
}

TEST_CASE("console blocks are read with their continuations, and `...` matches any lines", "[docs]") {
    const DocPage page = readDocPage(
        "# A `title`, here\n[a](b.md#c) `[x](y)`\n```sh\n$ no\n```\n"
        "  ```console\n  $ one \\\n   two\n  out\n  $ three\n  ```\n");
    CHECK(page.anchors == std::set<std::string>{"a-title-here"});
    CHECK(page.links == DocLines{"b.md#c"});
    REQUIRE(page.sessions.size() == 1);
    REQUIRE(page.sessions[0].size() == 2);
    CHECK(page.sessions[0][0].command == "one \\\n two");
    CHECK(page.sessions[0][0].output == DocLines{"out"});

    const DocLines printed{"a", "b", "c", "b"};
    CHECK(matchesShown(DocLines{"a", "...", "b"}, printed));
    CHECK(matchesShown(DocLines{"...", "a", "..."}, printed));
    CHECK_FALSE(matchesShown(DocLines{"a", "...", "c"}, printed));
    CHECK_FALSE(matchesShown(DocLines{"b", "..."}, printed));
    CHECK_FALSE(matchesShown(DocLines{}, printed));
}

TEST_CASE("the commands in the manual print what it shows", "[docs]") {
    int commands = 0;
    for (const auto& path : manualPages()) {
        INFO(path.string());
        const DocPage page = readDocPage(readFile(path));
        if (page.sessions.empty()) continue;
        const Workspace checkout;
        copyCheckout(checkout);
        for (const auto& session : page.sessions) {
            for (const ShownCommand& shown : session) {
                const std::string printed =
                    checkout.run("exec 2>&1; unset COLUMNS FORCE_COLOR GITHUB_ACTIONS\n" + shown.command).out;
                INFO("line " << shown.line << ": $ " << shown.command << "\nprints:\n" << printed);
                CHECK(matchesShown(withoutClosingBlanks(shown.output), withoutClosingBlanks(docLinesOf(printed))));
                ++commands;
            }
        }
    }
    CHECK(commands > 0);
}

TEST_CASE("the README's table lists every page", "[docs]") {
    const std::string readme = readFile(projectPath("README.md"));
    const DocLines links = readDocPage(readme.substr(readme.find("\n## Manual\n"))).links;
    for (const auto& path : manualPages()) {
        if (path.parent_path() != projectPath("docs")) continue;
        INFO(path.string());
        CHECK(std::ranges::count(links, "docs/" + path.filename().string()) == 1);
    }
}

TEST_CASE("the links in the manual lead somewhere", "[docs]") {
    for (const auto& path : manualPages()) {
        for (const std::string& link : readDocPage(readFile(path)).links) {
            if (link.find(':') != std::string::npos) continue;
            INFO(path.string() << " links to " << link);
            const std::size_t hash = link.find('#');
            const std::filesystem::path target = hash == 0 ? path : path.parent_path() / link.substr(0, hash);
            CHECK(exists(target));
            if (hash != std::string::npos && target.extension() == ".md" && exists(target))
                CHECK(readDocPage(readFile(target)).anchors.contains(link.substr(hash + 1)));
        }
    }
}

}  // namespace
}  // namespace holdcheck::tests
