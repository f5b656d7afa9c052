// Bridges to Thrust and libcu++. They triple a small file's compile time, so pskel.hpp leaves them
// out.
#pragma once

#ifndef __CUDACC__
#error "pskel: <pskel/thrust.hpp> needs nvcc: use pskel_add_executable, or a .cu file"
#else

#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/mdspan>

#include "pskel/pskel.hpp"

namespace pskel {

/// The vector's elements, for a kernel. An empty vector gives a null pointer.
template <class T, class Allocator>
T* raw_pointer(thrust::device_vector<T, Allocator>& vector) {
  return vector.empty() ? nullptr : thrust::raw_pointer_cast(vector.data());
}

template <class T, class Allocator>
const T* raw_pointer(const thrust::device_vector<T, Allocator>& vector) {
  return vector.empty() ? nullptr : thrust::raw_pointer_cast(vector.data());
}

template <class T, class Allocator>
std::size_t size_in_bytes(const thrust::device_vector<T, Allocator>& vector) {
  return vector.size() * sizeof(T);
}

/// An Array's cells on the GPU, for Thrust's algorithms. Unless the Array is const, this marks them
/// changed.
template <class T, int Rank>
thrust::device_ptr<T> device_begin(Array<T, Rank>& array) {
  return thrust::device_pointer_cast(array.device_data());
}

template <class T, int Rank>
thrust::device_ptr<const T> device_begin(const Array<T, Rank>& array) {
  return thrust::device_pointer_cast(array.device_data());
}

template <class T, int Rank>
thrust::device_ptr<T> device_end(Array<T, Rank>& array) {
  return device_begin(array) + array.size();
}

template <class T, int Rank>
thrust::device_ptr<const T> device_end(const Array<T, Rank>& array) {
  return device_begin(array) + array.size();
}

/// Indexed (x[, y[, z]]), like an Array.
template <class T, int Rank>
using Mdspan =
    cuda::std::mdspan<T, cuda::std::dextents<std::int64_t, Rank>, cuda::std::layout_left>;

namespace detail {

template <class Cell, class T, int Rank>
Mdspan<Cell, Rank> mdspan_over(Cell* cells, const Array<T, Rank>& array) {
  cuda::std::array<std::int64_t, Rank> extents{};
  for (int axis = 0; axis < Rank; ++axis)
    extents[axis] = Access::share(array)->shape().extent[axis];
  return Mdspan<Cell, Rank>(cells, extents);
}

}  // namespace detail

/// An Array's cells on the GPU, for a kernel to take by value. It lasts until the next run.
template <class T, int Rank>
Mdspan<T, Rank> device_mdspan(Array<T, Rank>& array) {
  return detail::mdspan_over(array.device_data(), array);
}

template <class T, int Rank>
Mdspan<const T, Rank> device_mdspan(const Array<T, Rank>& array) {
  return detail::mdspan_over(array.device_data(), array);
}

/// The same on the host.
template <class T, int Rank>
Mdspan<T, Rank> host_mdspan(Array<T, Rank>& array) {
  return detail::mdspan_over(array.data(), array);
}

template <class T, int Rank>
Mdspan<const T, Rank> host_mdspan(const Array<T, Rank>& array) {
  return detail::mdspan_over(array.data(), array);
}

}  // namespace pskel

#endif
