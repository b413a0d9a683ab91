from scoring.models.decisions import Decision, DecisionBatch
from scoring.models.meetings import Meeting, Vote
from scoring.models.proposals import Proposal, ProposedPair
from scoring.models.runs import PublishedLeniency, Run
