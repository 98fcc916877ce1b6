// What the launches of texts and of translated functions share.
#pragma once

#include "values.hpp"

namespace heddle::python {

/// A count, a range, or a tuple or list of those.
heddle_box indices_of(nb::handle given);

void define_translated(nb::module_& module);

}  // namespace heddle::python
