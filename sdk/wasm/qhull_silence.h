// Comes after Qhull's sources for output and statistics, and keeps the rest from calling them, so that the linker drops
// them. None of these calls changes a hull that is made with Tumble's options.
#pragma once

#define qh_collectstatistics(...) ((void)0)
#define qh_initstatistics(...) ((void)0)
#define qh_prepare_output(...) ((void)0)
#define qh_printafacet(...) ((void)0)
#define qh_printallstatistics(...) ((void)0)
#define qh_printbegin(...) ((void)0)
#define qh_printend(...) ((void)0)
#define qh_printfacet(...) ((void)0)
#define qh_printneighborhood(...) ((void)0)
#define qh_printpoint(...) ((void)0)
#define qh_printpointid(...) ((void)0)
#define qh_printridge(...) ((void)0)
#define qh_printstatistics(...) ((void)0)
#define qh_printstats(...) ((void)0)
#define qh_printvertex(...) ((void)0)
#define qh_printvertexlist(...) ((void)0)
#define qh_produce_output(...) ((void)0)
