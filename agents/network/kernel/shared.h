/* The network of shared/model.py and shared/site_head.py, step for step. */

#define EDGES 6
#define PAIRS 15
#define MISFIT 10.0f

typedef struct {
    Dense game_gauges, company_gauges, setting, setting_for_company, company_in, company_on;
    Dense seat_in, advice, company_back, president_back, company_out, seat_value, game_value;
    Dense company_value, game_policy, company_policy;
    Dense context, owners, entry, layer, score, wishes, liking, shapes, faults;
    Trunk trunk;
    const float *identity, *cash_to_worth, *site, *site_for, *kinds, *shown, *closed;
    Indices sorted, game_for_company, focus, columns, tokens, revenues, order;
    Indices site_of, surroundings, overview, chosen_hex, chosen_tile, first_join;
} Shared;
enum { PRESENT, CASH, WORTH, SHARES, CONTROL }; /* in `columns` */

static void load_shared(Store *store, Shared *net, const Sizes *sizes) {
    DENSE(game_gauges), DENSE(company_gauges), DENSE(setting), DENSE(setting_for_company);
    DENSE(company_in), DENSE(seat_in), DENSE(advice), DENSE(company_back), DENSE(president_back);
    DENSE(seat_value), DENSE(game_value), DENSE(company_value), DENSE(game_policy);
    DENSE(company_policy), FLOATS(identity), FLOATS(cash_to_worth), FLOATS(kinds), FLOATS(shown);
    INDICES(sorted), INDICES(game_for_company), INDICES(focus), INDICES(columns), INDICES(order);
    INDICES(site_of), INDICES(surroundings), INDICES(overview);
    net->company_on = load_dense(store, "company_on.1");
    net->company_out = load_dense(store, "company_out.1");
    net->context = load_dense(store, "surveyor.context");
    net->owners = load_dense(store, "surveyor.owners");
    net->entry = load_dense(store, "surveyor.entry");
    net->layer = load_dense(store, "surveyor.layers.1");
    net->score = load_dense(store, "surveyor.score");
    net->site = floats(store, "surveyor.site", "");
    net->site_for = floats(store, "surveyor.site_for", "");
    load_trunk(store, &net->trunk, sizes->depth);
    if (has(store, "tokens")) INDICES(tokens), INDICES(revenues);
    if (!has(store, "chosen_hex")) return;
    DENSE(shapes), DENSE(faults), FLOATS(closed);
    INDICES(chosen_hex), INDICES(chosen_tile), INDICES(first_join);
    net->wishes = load_dense(store, "surveyor.tiler.wishes");
    net->liking = load_dense(store, "surveyor.tiler.liking");
}

INLINE float *gather(float *to, const float *values, const Indices *places) {
    FOR(index, places->count) to[index] = values[places->at[index]];
    return to + places->count;
}

/* Add the gauges' readings after the values. */
INLINE float *with_gauges(const Dense *gauges, float *values) {
    float *readings = values + gauges->inputs;
    dense_to(gauges, values, readings);
    FOR(index, gauges->outputs) {
        const float reading = readings[index];
        readings[index] = 0.5f * (reading < -1 ? -1 : reading > 1 ? 1 : reading);
    }
    return values;
}

typedef struct {
    const float *whole, *firms, *builder; /* the last by company */
    float *context, *owners, *seen;       /* made when the first site is read */
    int companies, builder_number;
} SiteWork;

VECTORISED static float *shared_site(const Shared *net, Work *work, SiteWork *sites, int site) {
    const int count = sites->companies, width = net->layer.inputs, ties = net->owners.outputs;
    const int around = net->entry.inputs - ties - 1, size = net->surroundings.width;
    if (!sites->context) {
        float *outline = reserve(work, net->context.inputs);
        gather(copy(outline, sites->whole, net->setting.outputs), work->values, &net->overview);
        sites->context = dense(work, &net->context, outline);
        sites->owners = reserve(work, count * padded(ties));
        sites->seen = reserve(work, size + ties + 1);
        FOR(company, count)
        dense_to(&net->owners, sites->firms + company * padded(net->owners.inputs), sites->owners + company * padded(ties));
    }
    float *room = work->room, *seen = sites->seen, *tied = reserve(work, count);
    FOR(at, size) seen[at] = work->values[net->surroundings.at[site * size + at]] * net->shown[site * size + at];
    clear(tied, count);
    for (int first = around; first < size; first += count) add(tied, seen + first, 1, count);
    float *own = pool(seen + around, tied, 1, sites->owners, count, ties);
    *own = 0;
    FOR(company, count) *own += tied[company] * sites->builder[company];
    float *hidden = dense(work, &net->entry, seen);
    add(hidden, sites->context, 1, width);
    add(hidden, net->site + site * width, 1, width);
    add(hidden, net->site_for + (site * count + sites->builder_number) * width, 4, width);
    relu(hidden, width);
    hidden = dense(work, &net->layer, hidden);
    relu(hidden, width);
    work->room = room; /* so the result holds only until more is reserved */
    return hidden;
}

/* Add to the scores of the tiles and the rotations, which come first. */
INLINE void shared_lays(const Shared *net, Work *work, SiteWork *sites, int hex, float *scores) {
    float *hidden = shared_site(net, work, sites, hex), track[PAIRS + EDGES];
    work->room = hidden + net->layer.padded;
    copy(copy(track, sites->seen + *net->first_join.at, PAIRS), net->closed + hex * EDGES, EDGES);
    const float *misfits = dense(work, &net->faults, track), *liking = dense(work, &net->liking, hidden);
    const float *lays = dense(work, &net->shapes, dense(work, &net->wishes, hidden));
    const int tiles = net->liking.outputs;
    FOR(tile, tiles) {
        float best = -INFINITY;
        for (int lay = tile * EDGES; lay < (tile + 1) * EDGES; lay++) {
            const float score = lays[lay] - MISFIT * (misfits[lay] < 1 ? misfits[lay] : 1);
            keep_most(&best, &score, 1);
        }
        scores[tile] += best + liking[tile];
        add(scores + tiles, lays + tile * EDGES, work->values[net->chosen_tile.at[tile]], EDGES);
    }
}

INLINE void shared_logits(const Shared *net, Work *work, SiteWork *sites) {
    const int plain = net->game_policy.outputs, verbs = net->company_policy.outputs;
    float *scores = reserve(work, plain + sites->companies * verbs + LANES), both[LANES];
    dense_to(&net->game_policy, sites->whole, scores);
    FOR(company, sites->companies) {
        const float *firm = sites->firms + company * padded(net->company_policy.inputs);
        dense_to(&net->company_policy, firm, scores + plain + company * verbs);
        if (sites->builder[company] > sites->builder[sites->builder_number]) sites->builder_number = company;
    }
    FOR(hex, net->chosen_hex.count)
    if (work->values[net->chosen_hex.at[hex]] > 0) shared_lays(net, work, sites, hex, scores);
    FOR(option, work->count) {
        const int action = work->actions[option], site = (int)net->site_of.at[action];
        work->logits[option] = site == NO_SITE ? scores[net->order.at[action]] : 0;
        if (site == NO_SITE) continue;
        dense_to(&net->score, shared_site(net, work, sites, site), both);
        FOR(kind, net->score.outputs) work->logits[option] += both[kind] * net->kinds[site * net->score.outputs + kind];
    }
}

VECTORISED static void judge_shared(const Shared *net, const Sizes *sizes, Work *work) {
    const int count = sizes->companies, small = net->company_on.inputs, row = padded(small);
    const int seat_size = sizes->parts[SEATS] / sizes->seats, firm_size = sizes->parts[COMPANIES] / count;
    const int stake_size = sizes->parts[STAKES] / sizes->seats / count, stake_row = count * stake_size;
    const int64_t *columns = net->columns.at;
    float *sorted = reserve(work, net->sorted.count);
    gather(sorted, work->values, &net->sorted);
    const float *seats = sorted + sizes->parts[GAME], *companies = seats + sizes->parts[SEATS];
    const float *stakes = companies + sizes->parts[COMPANIES];
    const float *shares = stakes + columns[SHARES], *control = stakes + columns[CONTROL];
    int players = 0;
    float worths = 0;
    for (; players < sizes->seats && seats[players * seat_size + columns[PRESENT]] != 0; players++)
        worths += seats[players * seat_size + columns[WORTH]];
    const float per_worth = players / (worths + 0.5f);

    float *game = reserve(work, net->setting.inputs + LANES);
    float *end = copy(game, sorted, sizes->parts[GAME] + 2 * seat_size) - seat_size;
    FOR(rival, sizes->seats - 2) keep_most(end, seats + (rival + 2) * seat_size, seat_size);
    float *setting = dense(work, &net->setting, with_gauges(&net->game_gauges, game));
    float *lent = dense(work, &net->setting_for_company, setting), *firms = reserve(work, count * row);
    float *joined = reserve(work, net->company_in.inputs + net->seat_in.inputs + LANES);
    float *hidden = reserve(work, row), *focus = reserve(work, 2 * count);
    FOR(company, count) {
        const float *stake = stakes + company * stake_size;
        end = copy(copy(joined, companies + company * firm_size, firm_size), stake, stake_size);
        copy(end, stake + stake_row, stake_size);
        FOR(rival, sizes->seats - 2) keep_most(end, stake + (rival + 2) * stake_row, stake_size);
        end += stake_size;
        *end = 0;
        FOR(seat, players) *end += stake[seat * stake_row + columns[CONTROL]] * seats[seat * seat_size + columns[CASH]];
        end = gather(end + 1, game, &net->game_for_company);
        *end = 0;
        FOR(city, net->revenues.count)
        *end += 0.5f * work->values[net->tokens.at[company * net->revenues.count + city]] * work->values[net->revenues.at[city]];
        dense_to(&net->company_in, with_gauges(&net->company_gauges, joined), hidden);
        add(hidden, net->identity + company * small, 1, small);
        add(hidden, lent, 1, small);
        relu(hidden, small);
        dense_to(&net->company_on, hidden, firms + company * row);
        FOR(kind, 2) focus[kind * count + company] = companies[company * firm_size + net->focus.at[kind]];
    }
    relu(firms, count * row);
    float *holders = reserve(work, players * row), *presidents = reserve(work, players * row);
    FOR(seat, players) {
        end = copy(joined, seats + seat * seat_size, seat_size);
        clear(end, stake_size);
        FOR(company, count) add(end, stakes + seat * stake_row + company * stake_size, 1, stake_size);
        end[stake_size] = seats[seat * seat_size + columns[WORTH]] * per_worth - 1;
        end = pool(end + stake_size + 1, shares + seat * stake_row, stake_size, firms, count, small);
        pool(end, control + seat * stake_row, stake_size, firms, count, small);
        dense_to(&net->seat_in, joined, holders + seat * row);
        relu(holders + seat * row, small);
        dense_to(&net->president_back, holders + seat * row, presidents + seat * row);
    }
    float *summary = reserve(work, 7 * small), per_company = 1.0f / count, per_rival = 1.0f / (players - 1);
    end = pool(pool(summary, focus, 1, firms, count, small), focus + count, 1, firms, count, small);
    end = pool(end, &per_company, 0, firms, count, small);
    copy(end, firms, small);
    FOR(company, count) keep_most(end, firms + company * row, small);
    end = copy(copy(end + small, holders, small), holders + row, small);
    pool(end, &per_rival, 0, holders + row, players - 1, small);
    float *whole = trunk(work, &net->trunk, summary, setting), *advice = dense(work, &net->advice, whole);

    float *prices = reserve(work, 2 * count + LANES);
    FOR(company, count) {
        pool(joined, control + company * stake_size, stake_row, presidents, players, small);
        dense_to(&net->company_back, firms + company * row, hidden);
        add(joined, hidden, 1, small);
        add(joined, advice, 1, small);
        relu(joined, small);
        dense_to(&net->company_out, joined, hidden);
        relu(hidden, small);
        add(firms + company * row, hidden, 1, small);
        dense_to(&net->company_value, firms + company * row, prices + 2 * company);
    }

    float *leads = reserve(work, players), *odds = reserve(work, players), *own = reserve(work, 2);
    const float *weights = dense(work, &net->game_value, whole);
    FOR(seat, players) {
        copy(hidden, holders + seat * row, small);
        add(hidden, advice + small, 1, small);
        relu(hidden, small);
        dense_to(&net->seat_value, hidden, own);
        float assets = own[0], worth = seats[seat * seat_size + columns[WORTH]];
        FOR(company, count) {
            const int at = seat * stake_row + company * stake_size;
            assets += shares[at] * prices[2 * company] + control[at] * prices[2 * company + 1];
        }
        float money = weights[0] * worth + weights[1] * *net->cash_to_worth * seats[seat * seat_size + columns[CASH]];
        leads[seat] = 0.1f * assets + (0.8f * worth + 0.2f * money) * per_worth;
        odds[seat] = leads[seat] * 8 * expf(0.3f * weights[2]) + 0.3f * own[1];
    }
    seat_values(work, leads, odds, players);
    shared_logits(net, work, &(SiteWork){.whole = whole, .firms = firms, .builder = focus, .companies = count});
}
