// Hook messages that arrive after the tables that they name were dropped.
#pragma once

#include <cstdint>
#include <span>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// Keeps with entities that the plan has deleted when their source dropped them. The time of the
/// deletion itself says nothing of that when a backlog is worked off.
void note_dropped_at(std::int64_t time, std::span<const graph::Record> deleted, Editor& editor);

/// `document`, in which each name that a Hive process or DDL statement refers to is replaced by
/// the guid of the first entity of that name that was dropped after `time`, if there is one.
Document as_meant_at(std::int64_t time, Document document, Editor& editor);

}  // namespace metagraph::catalog
