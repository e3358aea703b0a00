#pragma once

#include <memory>

#include "readers/streams/input.h"

namespace holdcheck::readers {

std::unique_ptr<ByteSource> gzipDecoder(Input compressed);
std::unique_ptr<ByteSource> zstdDecoder(Input compressed);
/// To UTF-8. The text starts with a byte-order mark.
std::unique_ptr<ByteSource> utf16Decoder(Input text);
/// Turns each CR into LF.
std::unique_ptr<ByteSource> bareCrDecoder(Input text);

}  // namespace holdcheck::readers
