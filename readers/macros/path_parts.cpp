#include "readers/macros/path_parts.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::readers {
namespace {

/// Where the last `count` directories before `nameBegin` start.
std::size_t startOfDirectories(std::string_view path, std::size_t nameBegin, std::ptrdiff_t count) {
    std::size_t begin = nameBegin;
    for (; count > 0 && begin > 0; --count) begin = path.substr(0, begin - 1).find_last_of("/\\") + 1;
    return begin;
}

std::string_view chosenPathParts(std::string_view path, const std::string& letters) {
    const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
    const std::size_t name = path.find_last_of("/\\") + 1;
    const std::size_t dot = path.rfind('.');
    const std::size_t extension = dot == std::string_view::npos || dot <= name ? path.size() : dot;
    if (!has('p') && !has('d') && !has('n') && !has('x')) return path;

    std::size_t begin = has('n') ? name : extension;
    if (has('d') && (name > 0 || has('n') || !has('x'))) {
        begin = startOfDirectories(path, name, std::ranges::count(letters, 'd'));
    } else if (has('p') && (name > 0 || !has('x'))) {
        begin = 0;
    } else if (has('b') && !has('n') && extension < path.size()) {
        ++begin;
    }
    std::size_t end = has('x') ? path.size() : extension;
    if (!has('x') && !has('n')) end = has('b') && name > 0 ? name - 1 : name;
    return path.substr(begin, end - std::min(begin, end));
}

}  // namespace

std::string pathParts(std::string_view path, std::string_view letters) {
    const std::string options = base::lower(letters);
    const auto has = [&](char letter) { return options.find(letter) != std::string::npos; };
    const bool isQuoted =
        path.size() > 1 && path.front() == path.back() && (path.front() == '"' || path.front() == '\'');
    std::string parts(chosenPathParts(isQuoted ? path.substr(1, path.size() - 2) : path, options));
    if (has('u')) std::ranges::replace(parts, '\\', '/');
    if (has('w')) std::ranges::replace(parts, '/', '\\');
    const char quote = has('a') ? '\'' : '"';
    return has('q') ? quote + parts + quote : parts;
}

}  // namespace holdcheck::readers
