#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace holdcheck::server {

/// `body` with the header that the protocol puts before it.
std::string framed(std::string_view body);

/// Cuts a stream of bytes into messages. After anything that is no header, it picks up at the next one.
class FrameReader {
public:
    struct Frame {
        std::string body;
        bool isTooLarge = false;  ///< Past the limit on file size. The body is then dropped as it arrives.
    };

    void feed(std::string_view bytes);
    /// Nothing until a message is whole.
    std::optional<Frame> next();

private:
    std::optional<std::size_t> readHeader();

    std::string buffer_;
    std::size_t taken_ = 0;
    std::optional<std::size_t> announced_;  ///< By the header being read.
    std::optional<std::size_t> awaited_;    ///< The size of the body, once its header has ended.
    std::size_t toDrop_ = 0;
};

}  // namespace holdcheck::server
