#include "readers/streams/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/output_guard.h"
#include "readers/streams/decoders.h"

namespace holdcheck::readers {
namespace {

class TextSource : public ByteSource {
public:
    explicit TextSource(base::SourcePtr source) : source_(std::move(source)) {}

    std::size_t read(char* into, std::size_t room) override {
        const std::size_t count = source_->text().copy(into, room, at_);
        at_ += count;
        return count;
    }

private:
    base::SourcePtr source_;
    std::size_t at_ = 0;
};

/// `pzstd` writes one first.
bool startsWithSkippableFrame(std::string_view start) {
    return start.size() == 4 && (start[0] & 0xf0) == 0x50 && start.ends_with("\x2a\x4d\x18");
}

[[noreturn]] void refuseCompression(const std::string& name, std::string_view program) {
    throw base::InputError(base::Diagnostic(fmt::format("`{}` is compressed with {}", name, program))
                               .help(fmt::format("only gzip and zstd are read; pipe it in through `{} -dc`", program)));
}

bool endsLinesInBareCr(Input& input) {
    const std::string_view start = input.peek(4096);
    const std::size_t first = start.find('\r');
    return first != std::string_view::npos && first + 1 < start.size() && start.find('\n') == std::string_view::npos;
}

}  // namespace

class Input::FileSource : public ByteSource {
public:
    FileSource(const std::string& path, std::shared_ptr<Extent> extent)
        : path_(path),
          extent_(std::move(extent)),
          descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (descriptor_ < 0) refuse();
        base::noteInput(descriptor_);
        struct stat status {};
        if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode))
            extent_->size = static_cast<std::uint64_t>(status.st_size);
    }
    ~FileSource() override { ::close(descriptor_); }
    FileSource(const FileSource&) = delete;
    FileSource& operator=(const FileSource&) = delete;

    std::size_t read(char* into, std::size_t room) override {
        ssize_t count = 0;
        while ((count = ::read(descriptor_, into, room)) < 0)
            if (errno != EINTR) refuse();
        extent_->read += static_cast<std::uint64_t>(count);
        return static_cast<std::size_t>(count);
    }

private:
    [[noreturn]] void refuse() const {
        throw base::InputError(fmt::format("cannot read `{}`: {}", path_, std::generic_category().message(errno)));
    }

    std::string path_;
    std::shared_ptr<Extent> extent_;
    int descriptor_;
};

Input::Input(std::string name, std::unique_ptr<ByteSource> source)
    : name_(std::move(name)), source_(std::move(source)) {}

Input Input::open(const std::string& path) {
    const auto extent = std::make_shared<Extent>();
    Input input = decoded(Input(path == "-" ? "<stdin>" : path, std::make_unique<FileSource>(path, extent)));
    input.extent_ = extent;
    return input;
}

Input Input::open(const base::Files& files, const std::string& path) {
    return files.isOnDisk(path) ? open(path) : ofText(files.read(path));
}

Input Input::ofText(const base::SourcePtr& source) {
    return decoded(Input(source->name(), std::make_unique<TextSource>(source)));
}

Input Input::decoded(Input raw) {
    const std::string name = raw.name();
    const auto through = [&](auto decoder) { raw = Input(name, decoder(std::move(raw))); };
    const auto startsWith = [&](std::string_view magic) { return raw.peek(magic.size()) == magic; };
    if (startsWith("\x1f\x8b"))
        through(gzipDecoder);
    else if (startsWith("\x28\xb5\x2f\xfd") || startsWithSkippableFrame(raw.peek(4)))
        through(zstdDecoder);
    else if (startsWith("\3757zXZ") || (startsWith("BZh") && raw.peek(10).ends_with("1AY&SY")))
        refuseCompression(name, startsWith("BZh") ? "bzip2" : "xz");
    if (startsWith("\xff\xfe") || startsWith("\xfe\xff")) through(utf16Decoder);
    if (startsWith("\xef\xbb\xbf")) raw.skip(3);
    if (endsLinesInBareCr(raw)) through(bareCrDecoder);
    return raw;
}

std::size_t Input::fill(char* into, std::size_t count) {
    std::size_t filled = 0;
    while (filled < count && !ended_) {
        const std::size_t got = source_->read(into + filled, count - filled);
        ended_ = got == 0;
        filled += got;
    }
    return filled;
}

std::string_view Input::peek(std::size_t count) {
    constexpr std::size_t kReadAhead = std::size_t{64} * 1024;
    if (buffer_.size() - taken_ < count && !ended_) {
        buffer_.erase(0, taken_);
        taken_ = 0;
        const std::size_t held = buffer_.size();
        buffer_.resize(count + kReadAhead);
        buffer_.resize(held + fill(buffer_.data() + held, buffer_.size() - held));
    }
    return std::string_view(buffer_).substr(taken_, count);
}

bool Input::append(std::string& text, std::size_t count) {
    const std::size_t before = text.size();
    const std::size_t buffered = std::min(count, buffer_.size() - taken_);
    text.append(buffer_, taken_, buffered);
    taken_ += buffered;
    if (!ended_) {
        text.resize(before + count);
        text.resize(before + buffered + fill(text.data() + before + buffered, count - buffered));
    }
    return text.size() > before;
}

std::optional<double> Input::progress() const {
    if (!extent_ || extent_->size == 0) return std::nullopt;
    return std::min(1.0, static_cast<double>(extent_->read) / static_cast<double>(extent_->size));
}

}  // namespace holdcheck::readers
