/* The blocks of typed claims that a call names. */
#ifndef MCSA_CLI_LISTINGS_H
#define MCSA_CLI_LISTINGS_H

#include "cli/command.h"
#include "io/json.h"
#include "manuscript/listing.h"

/* Those of every operand in turn, or else the ones that --only names. */
mcsa_status cli_read_listings(const cli_call *call, mcsa_listings *chosen);

/* Where each block is and what it says, by which a filter can find it again. */
json_t *cli_listings_json(const mcsa_listings *chosen);

#endif
