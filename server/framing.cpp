#include "server/framing.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace holdcheck::server {

std::string framed(std::string_view body) { return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body); }

void FrameReader::feed(std::string_view bytes) {
    buffer_.erase(0, std::exchange(taken_, 0));
    buffer_ += bytes;
}

std::optional<FrameReader::Frame> FrameReader::next() {
    const std::size_t dropped = std::min(toDrop_, buffer_.size() - taken_);
    taken_ += dropped;
    toDrop_ -= dropped;
    if (!awaited_) awaited_ = readHeader();
    if (!awaited_) return std::nullopt;
    const std::size_t size = *awaited_;
    if (size > base::kFileSize.value) {
        awaited_.reset();
        toDrop_ = size;
        return Frame{.isTooLarge = true};
    }
    if (buffer_.size() - taken_ < size) return std::nullopt;
    awaited_.reset();
    return Frame{buffer_.substr(std::exchange(taken_, taken_ + size), size)};
}

std::optional<std::size_t> FrameReader::readHeader() {
    constexpr std::string_view kField = "content-length:";
    constexpr std::size_t kLongestField = 1024;
    for (std::size_t end = 0; (end = buffer_.find('\n', taken_)) != std::string::npos;) {
        const std::string line = base::lower(std::string_view(buffer_).substr(taken_, end - taken_));
        taken_ = end + 1;
        if (base::trim(line).empty() && announced_) return std::exchange(announced_, std::nullopt);
        // A body that was longer than announced leaves its tail in front of the next header.
        const std::size_t field = line.rfind(kField);
        if (field == std::string::npos) continue;
        const auto size = base::toInteger(base::trim(std::string_view(line).substr(field + kField.size())));
        announced_ = size && *size >= 0 ? std::optional(static_cast<std::size_t>(*size)) : std::nullopt;
    }
    if (buffer_.size() - taken_ > kLongestField) taken_ = buffer_.size() - kLongestField;
    return std::nullopt;
}

}  // namespace holdcheck::server
