// stage: a functor with promises about what it reads and changes, which let the engines do less.
#pragma once

#include <utility>

#include "pskel/engines/updates.hpp"

namespace pskel {

/// An update: the stage changes only these members of the cell, and reads them only at the centre.
template <auto... Members>
inline constexpr detail::InPlace<Members...> in_place{};

/// An update: the result's `Before` is the centre's `Now`, `Before` is read only at the centre, and
/// no other member changes.
template <auto Now, auto Before>
inline constexpr detail::Leapfrog<Now, Before> leapfrog{};

/// A functor with a mask of its own, which must lie within the Stencil's. It stands alone or in a
/// `chain`, and may leave out the last fields, if it does not read them.
template <class Mask, class Functor>
detail::DeclaredStage<Mask, Functor, void> stage(Mask /*mask*/, Functor functor) {
  return {std::move(functor)};
}

/// The same, with an update: `in_place` or `leapfrog`.
template <class Mask, class Functor, class Update>
detail::DeclaredStage<Mask, Functor, Update> stage(Mask /*mask*/, Functor functor,
                                                   Update /*update*/) {
  return {std::move(functor)};
}

}  // namespace pskel
