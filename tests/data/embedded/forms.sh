#!/bin/bash
# It's a comment: periodic_remove = CommittedTime > 1
limit=14400
rule="JobStatus == 5 && time() - EnteredCurrentStatus > 600"
[ -n "$1" ] && rule="$rule || CommittedTime > $limit" # finds frozen-attribute
echo "executable = $(basename "$0")" > a.sub
echo "periodic_remove = ${rule}" >> a.sub
echo queue >> a.sub

if [ "$2" = long ]; then
    printf 'periodic_remove = CommittedTime > %d\n' "$3" > b.sub # finds frozen-attribute
else
    echo -e "periodic_remove = MemoryUsage == undefined\nqueue" > b.sub # finds undefined-comparison
fi

cat <<-'END' | condor_submit
	executable = a
	day = 24 * 3600
	periodic_remove = JobStatus == 5 && \
	    (time() - EnteredCurrentStatus) / $(day) >= 7
	queue
	END
# above 3 finds unparenthesised-macro

# holdcheck ignore: frozen-attribute
cat > c.sub <<END
periodic_remove = CommittedTime > $((limit * 2))
END

cat > /etc/condor/config.d/99-limit <<END
LIMIT = $4
SYSTEM_PERIODIC_REMOVE = CommittedTime > \$(LIMIT)
END
# above 2 finds frozen-attribute

condor_submit a.sub -append 'periodic_remove = CommittedTime > 100' # finds frozen-attribute
grep -c 'periodic_hold = (' a.sub

if [ -z "$5" ]; then seconds=$6; else seconds=0; fi
echo "periodic_remove = JobStatus == 2 && time() - JobCurrentStartDate > $seconds" > d.sub
