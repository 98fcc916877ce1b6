#pragma once

namespace command {

/// `heddle info`: prints every back end with its devices, or with the reason why it has none.
void run_info(bool json);

}  // namespace command
