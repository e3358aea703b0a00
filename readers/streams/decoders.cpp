#include "readers/streams/decoders.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <locale>
#include <optional>

namespace holdcheck::readers {
namespace {

/// Feeds a library's decoder a block at a time.
class BlockDecoder : public ByteSource {
public:
    BlockDecoder(Input encoded, std::string_view encoding) : encoded_(std::move(encoded)), encoding_(encoding) {}
    BlockDecoder(const BlockDecoder&) = delete;
    BlockDecoder& operator=(const BlockDecoder&) = delete;

    std::size_t read(char* into, std::size_t room) final {
        while (at_ == decoded_.size()) {
            const std::string_view block = encoded_.peek(kBlockSize);
            if (block.empty() && isWhole_) return 0;
            decoded_.resize(2 * kBlockSize);
            const Step step = decode(block, decoded_);
            if (step.consumed == 0 && step.produced == 0) refuse("the file is cut short");
            encoded_.skip(step.consumed);
            decoded_.resize(step.produced);
            isWhole_ = step.isWhole;
            at_ = 0;
        }
        const std::size_t count = decoded_.copy(into, room, at_);
        at_ += count;
        return count;
    }

protected:
    struct Step {
        std::size_t consumed;
        std::size_t produced;
        bool isWhole;  ///< The input may end here.
    };

    virtual Step decode(std::string_view block, std::string& into) = 0;

    [[noreturn]] void refuse(std::string_view cause) const {
        throw base::InputError(fmt::format("cannot read `{}` as {}: {}", encoded_.name(), encoding_, cause));
    }

private:
    static constexpr std::size_t kBlockSize = std::size_t{64} * 1024;

    Input encoded_;
    std::string_view encoding_;
    std::string decoded_;
    std::size_t at_ = 0;
    bool isWhole_ = false;
};

class GzipDecoder final : public BlockDecoder {
public:
    explicit GzipDecoder(Input compressed) : BlockDecoder(std::move(compressed), "gzip") {
        constexpr int kGzipHeader = 16;
        if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
    }
    ~GzipDecoder() override { inflateEnd(&stream_); }

private:
    Step decode(std::string_view block, std::string& into) override {
        stream_.next_in = reinterpret_cast<const Bytef*>(block.data());
        stream_.avail_in = static_cast<uInt>(block.size());
        stream_.next_out = reinterpret_cast<Bytef*>(into.data());
        stream_.avail_out = static_cast<uInt>(into.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            refuse(stream_.msg != nullptr ? stream_.msg : zError(status));
        // Files may have been joined with `cat`.
        if (status == Z_STREAM_END) inflateReset(&stream_);
        return {block.size() - stream_.avail_in, into.size() - stream_.avail_out, status == Z_STREAM_END};
    }

    z_stream stream_{};
};

class ZstdDecoder final : public BlockDecoder {
public:
    explicit ZstdDecoder(Input compressed)
        : BlockDecoder(std::move(compressed), "zstd"), stream_(ZSTD_createDStream()) {
        if (stream_ == nullptr) throw std::bad_alloc();
    }
    ~ZstdDecoder() override { ZSTD_freeDStream(stream_); }

private:
    Step decode(std::string_view block, std::string& into) override {
        ZSTD_inBuffer in{block.data(), block.size(), 0};
        ZSTD_outBuffer out{into.data(), into.size(), 0};
        const std::size_t status = ZSTD_decompressStream(stream_, &out, &in);
        if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
            refuse("it needs a window of over 128 MiB; pipe it in through `zstd -dc --long=31`");
        if (ZSTD_isError(status) != 0) refuse(ZSTD_getErrorName(status));
        return {in.pos, out.pos, status == 0};
    }

    ZSTD_DStream* stream_;
};

/// Not through iconv, whose converters glibc loads at run time: a static binary would not find them.
class Utf16Decoder final : public BlockDecoder {
public:
    explicit Utf16Decoder(Input text) : BlockDecoder(std::move(text), "UTF-16") {}

private:
    Step decode(std::string_view block, std::string& into) override {
        if (!isBigEndian_) {
            isBigEndian_ = block.starts_with("\xFE\xFF");
            return {2, 0, true};
        }
        std::u16string units(block.size() / 2, 0);
        std::memcpy(units.data(), block.data(), 2 * units.size());
        if (*isBigEndian_ != (std::endian::native == std::endian::big))
            std::ranges::transform(units, units.begin(),
                                   [](char16_t unit) { return std::rotl<std::uint16_t>(unit, 8); });
        std::mbstate_t state{};
        const char16_t* in = nullptr;
        auto* const start = reinterpret_cast<char8_t*>(into.data());
        char8_t* out = nullptr;
        if (std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic())
                .out(state, units.data(), units.data() + units.size(), in, start, start + into.size(), out) ==
            std::codecvt_base::error)
            refuse("it holds an invalid character");
        return {2 * static_cast<std::size_t>(in - units.data()), static_cast<std::size_t>(out - start), true};
    }

    std::optional<bool> isBigEndian_;  ///< Known once the byte-order mark has been read.
};

class BareCrDecoder final : public BlockDecoder {
public:
    explicit BareCrDecoder(Input text) : BlockDecoder(std::move(text), "text") {}

private:
    Step decode(std::string_view block, std::string& into) override {
        std::ranges::replace_copy(block, into.begin(), '\r', '\n');
        return {block.size(), block.size(), true};
    }
};

}  // namespace

std::unique_ptr<ByteSource> bareCrDecoder(Input text) { return std::make_unique<BareCrDecoder>(std::move(text)); }

std::unique_ptr<ByteSource> gzipDecoder(Input compressed) {
    return std::make_unique<GzipDecoder>(std::move(compressed));
}

std::unique_ptr<ByteSource> zstdDecoder(Input compressed) {
    return std::make_unique<ZstdDecoder>(std::move(compressed));
}

std::unique_ptr<ByteSource> utf16Decoder(Input text) { return std::make_unique<Utf16Decoder>(std::move(text)); }

}  // namespace holdcheck::readers
