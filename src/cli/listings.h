/* The blocks of typed claims that a call names. */
#ifndef MCSA_CLI_LISTINGS_H
#define MCSA_CLI_LISTINGS_H

#include "cli/command.h"
#include "manuscript/listing.h"

/* Those of every operand in turn, or else the ones that --only names. */
mcsa_status cli_read_listings(const cli_call *call, mcsa_listings *chosen);

#endif
