fn admit(ctx) { wait_turn("all", #{ limit: 1 }); }
