// Stands in for a snapshot on a tenant that Citus has distributed.
//
// Under READ COMMITTED, each statement gets a snapshot of its own on the node that has the rows.
// All the tenant's writers commit through this node, though. So a call keeps commits out for as
// long as it only reads, and its statements then see one state. Readers do not wait for each
// other, and neither do commits.
//
// A reader may itself be waiting for the writer, in ways that nothing here can see. So after a few
// seconds a commit breaches the gate, and the reader fails.
//
// A tenant is named by its fence.
#pragma once

#include "metagraph/pg/guard.h"

namespace metagraph::pg::commit_gate {

/// Waits for the commits that are under way, and keeps later ones waiting until open().
void close(Oid tenant);

/// Whatever may wait for another transaction must call this first. It cannot fail.
void open();

/// Throws Code::ConcurrentChange if a commit has got through since close().
void require_held();

/// For a writer that is about to commit.
void pass(Oid tenant);

}  // namespace metagraph::pg::commit_gate
