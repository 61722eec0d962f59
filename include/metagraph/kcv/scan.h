// Reads a whole store in bounded memory.
#pragma once

#include <functional>
#include <span>

#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

/// Visits every cell once, a batch at a time, in no particular order. A batch is valid only during
/// its visit.
void scan_store(Store& store, StoreId id, const std::function<void(std::span<const Entry>)>& visit);

/// Visits the cells of the slices, whose limits are ignored, in growing batches until `visit`
/// returns false. Returns false if it did.
bool scan_slices(Store& store, StoreId id, std::span<const SliceQuery> queries,
                 const std::function<bool(std::span<const Cell>)>& visit);

}  // namespace metagraph::kcv
