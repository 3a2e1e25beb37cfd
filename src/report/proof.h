/* What a proof has found, as text or JSON. */
#pragma once
#include "proof/proof.h"

void spu_proof_write_text(const SpuProof *self, GString *out);
void spu_proof_write_json(const SpuProof *self, GString *out);
