#!/usr/bin/perl
my $limit = 14400;
$name =~ s/"//g;

=pod

print "periodic_remove = CommittedTime > 1\n";

=cut

sub first {
    my ($out, $options) = @_;
    print $out <<"END";
executable = $options->{program}
log = a.\$(Cluster).log
periodic_remove = CommittedTime > $limit
queue
END
    # above 3 finds frozen-attribute
}

sub second {
    my $text = "executable = a\n";
    $text .= 'periodic_remove = CommittedTime > ' . $_[0] . "\n" if $strict; # finds frozen-attribute
    my %job = (periodic_remove => "MemoryUsage == undefined"); # finds undefined-comparison
    printf OUT "periodic_remove = CommittedTime > %d\n", $seconds; # finds frozen-attribute
    print SUB qq{periodic_remove = CommittedTime > 100 && Owner == "ana"\n}; # finds frozen-attribute
}
