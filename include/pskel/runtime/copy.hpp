// Typed copies to, from and within the device. The destination comes first, as in an assignment.
//
// The device side is a DeviceBuffer or a DeviceSpan. The host side is any contiguous range: a
// vector, an array, a span or a PinnedBuffer. Both must hold the same number of the same type.
// Without a stream a copy blocks; with one it is queued, and both sides must outlive it.
#pragma once

#include <cstddef>
#include <optional>
#include <source_location>
#include <span>
#include <type_traits>

#include "pskel/runtime/buffer.hpp"
#include "pskel/runtime/error.hpp"
#include "pskel/runtime/stream.hpp"

namespace pskel {
namespace detail {

// Queues a copy on `stream`.
void queue_copy(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
                StreamHandle stream, std::source_location where = std::source_location::current());

// The same, but returns when the copy is done.
void copy_bytes(CopyDirection direction, void* destination, const void* source, std::size_t bytes,
                StreamHandle stream = thread_stream(),
                std::source_location where = std::source_location::current());

void check_copy_sizes(CopyDirection direction, std::size_t destination, std::size_t source);

template <class T>
concept OnDevice = requires(T& elements) { elements.span(); };

template <class T>
concept OnHost = requires(T& elements) { std::span(elements); };

template <class Destination, class Source>
void copy_elements(CopyDirection direction, Destination destination, Source source,
                   std::optional<StreamHandle> stream, std::source_location where) {
  using To = std::remove_pointer_t<decltype(destination.data())>;
  using From = std::remove_cvref_t<decltype(*source.data())>;
  static_assert(std::is_same_v<To, From>,
                "pskel: a copy needs a writable destination of the source's element type");
  require_plain_cell<From>();
  check_copy_sizes(direction, destination.size(), source.size());
  const std::size_t bytes = checked_bytes(source.size(), sizeof(From));
  if (stream) {
    queue_copy(direction, destination.data(), source.data(), bytes, *stream, where);
  } else {
    copy_bytes(direction, destination.data(), source.data(), bytes, thread_stream(), where);
  }
}

}  // namespace detail

template <detail::OnDevice Destination, detail::OnHost Source>
void copy_to_device(Destination&& destination, const Source& source,
                    std::optional<StreamHandle> stream = {},
                    std::source_location where = std::source_location::current()) {
  detail::copy_elements(CopyDirection::host_to_device, destination.span(), std::span(source),
                        stream, where);
}

template <detail::OnHost Destination, detail::OnDevice Source>
void copy_to_host(Destination&& destination, const Source& source,
                  std::optional<StreamHandle> stream = {},
                  std::source_location where = std::source_location::current()) {
  detail::copy_elements(CopyDirection::device_to_host, std::span(destination), source.span(),
                        stream, where);
}

template <detail::OnDevice Destination, detail::OnDevice Source>
void copy_on_device(Destination&& destination, const Source& source,
                    std::optional<StreamHandle> stream = {},
                    std::source_location where = std::source_location::current()) {
  detail::copy_elements(CopyDirection::device_to_device, destination.span(), source.span(), stream,
                        where);
}

}  // namespace pskel
